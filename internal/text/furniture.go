package text

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	// expander is the button that shows the rest of a review, which a scraper takes for its end. It is told from the
	// customer's own last words by its capitals, by being glued on, or by the dots or the line break before it.
	expander = regexp.MustCompile(`(?:([^A-Z\s]\s*|[A-Z])READ MORE|([^\s"'(])(?:Read|Show|See) (?:[Mm]ore|[Ll]ess)|` +
		`(…|\.\.\.|\n)\s*(?:More|(?i:(?:read|show|see) (?:more|less))))\s*$`)
	// Only known tags are a forum's markup, so "[Verified]" stays.
	forumLine   = regexp.MustCompile(`(?i)\[(?:\*|/?(?:h[1-6]|hr|o?list|quote|table|t[rdh])(?:=[^\[\]\n]*)?)\]`)
	forumInline = regexp.MustCompile(`(?is)\[img\][^\[\s]*\[/img\]|` +
		`\[/?(?:[bius]|strike|spoiler|noparse|code|center|url|color|size|font)(?:=[^\[\]\n]*)?\]`)
)

// WithoutFurniture takes from a review what its site added: a "READ MORE" at its end, a forum's markup such as [b],
// and a title that only repeats the start of the body.
func WithoutFurniture(title, body string) (string, string) {
	const longestExpander = 60
	tail := max(0, len(body)-longestExpander)
	end := body[tail:]
	last := strings.TrimRightFunc(end, unicode.IsSpace)
	if last = last[max(0, len(last)-len("more")):]; strings.EqualFold(last, "more") || strings.EqualFold(last, "less") {
		if cut := expander.ReplaceAllString(end, "$1$2$3"); cut != end {
			body = strings.TrimRightFunc(body[:tail]+cut, unicode.IsSpace)
		}
	}
	title, body = withoutForumMarkup(title), withoutForumMarkup(body)
	if repeatsStart(title, body) {
		title = ""
	}
	return title, body
}

// withoutForumMarkup leaves a text that closes no tag, since "keep[s]" and a list of "[a] … [b] …" are plain text.
func withoutForumMarkup(s string) string {
	if !strings.Contains(s, "[/") {
		return s
	}
	return strings.TrimSpace(forumInline.ReplaceAllString(forumLine.ReplaceAllString(s, "\n"), ""))
}

// repeatsStart allows for a title that is cut within a word, if dots show that it is. "Good" is a title of its own
// above "Good grief, what a mess", so one that is not cut must be several words or a whole sentence.
func repeatsStart(title, body string) bool {
	if title == "" {
		return false
	}
	const longestTitle = 2000
	same := func(s string) string {
		return strings.ToLower(strings.Join(strings.Fields(clean(s[:min(len(s), longestTitle)])), " "))
	}
	cut := strings.HasSuffix(strings.TrimSpace(title), "...") || strings.Contains(title, "…")
	start := strings.Trim(same(title), ".…!? ")
	rest, found := strings.CutPrefix(strings.TrimLeft(same(body), ".…!? "), start)
	if !found || start == "" || len(title) > longestTitle {
		return false
	}
	return cut || rest == "" || strings.ContainsAny(rest[:1], ".!?,") ||
		rest[0] == ' ' && strings.Contains(start, " ")
}
