package text

import (
	"html"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Only known tags with well-formed attributes count as markup. An HTML parser would swallow
// the rest of "size<medium only", and "a<b and c>d" is plain text too. No pattern reads past
// the next "<", so a text is read once however many tags it leaves open.
const (
	attributes = `(?:\s+[a-z][\w:-]*\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*\s*/?>`
	lineTags   = `br|p|div|li|ul|ol|dl|dt|dd|h[1-6]|hr|tr|td|th|table|tbody|thead|tfoot|caption|blockquote|pre|` +
		`html|head|body|section|article|header|footer|figure|figcaption`
	inlineTags = `a|b|i|u|s|q|em|strong|span|font|small|big|sub|sup|code|mark|del|ins|strike|abbr|cite|` +
		`img|input|meta|center|wbr|o:p`
)

var (
	hiddenStart = regexp.MustCompile(`(?i)<!--|<(?:script|style)` + attributes)
	lineTag     = regexp.MustCompile(`(?i)</?(?:` + lineTags + `)` + attributes)
	inlineTag   = regexp.MustCompile(`(?i)</?(?:` + inlineTags + `)` + attributes)
	// R writes a character that its locale lacks as "<U+00E9>".
	entity = regexp.MustCompile(`&(?:#[0-9]+|#[xX][0-9a-fA-F]+|[a-zA-Z][a-zA-Z0-9]+);|<U\+(?:[0-9A-F]{4}){1,2}>`)
)

// compose returns the text that is scored and stored: the title, if any, a newline, and the body.
// Markup is removed and invalid UTF-8 replaced. Plain text is never altered.
func compose(title, body string) string {
	if title == "" {
		return clean(body)
	}
	return clean(title) + "\n" + clean(body)
}

func clean(s string) string {
	if !utf8.ValidString(s) {
		s = strings.ToValidUTF8(s, "\uFFFD")
	}
	if strings.Contains(s, "<") {
		s = dropHidden(s)
		s = lineTag.ReplaceAllString(s, "\n")
		s = inlineTag.ReplaceAllString(s, "")
	}
	if strings.Contains(s, "<U+") || strings.Contains(s, "&") && strings.Contains(s, ";") {
		s = entity.ReplaceAllStringFunc(s, unescape)
	}
	return s
}

// dropHidden removes comments, scripts and styles. One that is never closed is plain text.
func dropHidden(s string) string {
	var kept strings.Builder
	lower, from := lowerASCII(s), 0
	missing := map[string]bool{} // Searching again for such an end would take quadratic time.
	for _, start := range hiddenStart.FindAllStringIndex(s, -1) {
		end := "-->"
		if tag := lower[start[0]:]; strings.HasPrefix(tag, "<script") {
			end = "</script>"
		} else if strings.HasPrefix(tag, "<style") {
			end = "</style>"
		}
		if start[0] < from || missing[end] {
			continue
		}
		length := strings.Index(lower[start[1]:], end)
		if length < 0 {
			missing[end] = true
			continue
		}
		kept.WriteString(s[from:start[0]])
		from = start[1] + length + len(end)
	}
	return kept.String() + s[from:]
}

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(s string) string {
	lower := []byte(s)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

func unescape(name string) string {
	if digits, ok := strings.CutPrefix(name, "<U+"); ok {
		return html.UnescapeString("&#x" + strings.TrimSuffix(digits, ">") + ";")
	}
	// HTML reads "&notable;" as "&not" and the rest, which leaves the semicolon behind.
	if plain := html.UnescapeString(name); plain == ";" || !strings.HasSuffix(plain, ";") {
		return plain
	}
	return name
}
