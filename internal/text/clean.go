package text

import (
	"html"
	"regexp"
	"strings"
)

// Only known tags with well-formed attributes count as markup. An HTML parser would swallow
// the rest of "size<medium only", and "a<b and c>d" is plain text too.
const (
	attributes = `(?:\s+[a-z][\w:-]*\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*\s*/?>`
	lineTags   = `br|p|div|li|ul|ol|h[1-6]|hr|tr|td|th|table|tbody|thead|blockquote|pre|html|body`
	inlineTags = `a|b|i|u|s|em|strong|span|font|small|big|sub|sup|code|mark|del|ins|strike|img|input|center|wbr`
)

var (
	hidden    = regexp.MustCompile(`(?is)<!--.*?-->|<script` + attributes + `.*?</script>|<style` + attributes + `.*?</style>`)
	lineTag   = regexp.MustCompile(`(?i)</?(?:` + lineTags + `)` + attributes)
	inlineTag = regexp.MustCompile(`(?i)</?(?:` + inlineTags + `)` + attributes)
	entity    = regexp.MustCompile(`&(?:#[0-9]+|#[xX][0-9a-fA-F]+|[a-zA-Z][a-zA-Z0-9]+);`)
)

// Compose returns the text that is scored and stored: the title, if any, a newline, and the body.
// Markup is removed and invalid UTF-8 replaced. Plain text is never altered.
func Compose(title, body string) string {
	if title == "" {
		return clean(body)
	}
	return clean(title) + "\n" + clean(body)
}

func clean(s string) string {
	s = strings.ToValidUTF8(s, "\uFFFD")
	if strings.Contains(s, "<") {
		s = hidden.ReplaceAllString(s, "")
		s = lineTag.ReplaceAllString(s, "\n")
		s = inlineTag.ReplaceAllString(s, "")
	}
	if strings.Contains(s, "&") {
		s = entity.ReplaceAllStringFunc(s, unescape)
	}
	return s
}

func unescape(name string) string {
	// HTML reads "&notable;" as "&not" and the rest, which leaves the semicolon behind.
	if plain := html.UnescapeString(name); plain == ";" || !strings.HasSuffix(plain, ";") {
		return plain
	}
	return name
}
