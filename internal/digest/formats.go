package digest

import (
	_ "embed"
	"fmt"
	htmltemplate "html/template"
	"io"
	"regexp"
	"strings"
	"text/template"

	"opine/internal/text"
)

// Format is how a digest is laid out.
type Format string

// The formats. HTML is one file that loads nothing. Text is for a terminal.
const (
	HTML     Format = "html"
	Markdown Format = "markdown"
	Text     Format = "text"
)

// longestLine cuts a text that no customer would write, such as a product's name of a megabyte.
const longestLine = 1000

var (
	//go:embed digest.html
	htmlLayout string
	//go:embed digest.md
	markdownLayout string
	//go:embed digest.txt
	textLayout string

	// markdownMarks are what formatting, links, mentions and HTML are made of. A backslash makes each plain.
	markdownMarks = regexp.MustCompile("[\\\\`*_~|<>\\[\\]#@&$]|:/|^[-+=]|\\bwww\\.")

	functions = map[string]any{
		"number":   func(index int) int { return index + 1 },
		"plain":    plain,
		"upper":    strings.ToUpper,
		"markdown": escapeMarkdown,
		"address":  strings.NewReplacer("(", "%28", ")", "%29").Replace,
	}
	layouts = map[Format]interface{ Execute(io.Writer, any) error }{
		HTML:     htmltemplate.Must(htmltemplate.New("").Funcs(functions).Parse(htmlLayout)),
		Markdown: template.Must(template.New("").Funcs(functions).Parse(markdownLayout)),
		Text:     template.Must(template.New("").Funcs(functions).Parse(textLayout)),
	}
)

// Write lays the digest out. Customers' words stay plain text in every format.
func (d Digest) Write(w io.Writer, format Format) error {
	layout, known := layouts[format]
	if !known {
		return fmt.Errorf("a digest has no format %q", format)
	}
	return layout.Execute(w, d)
}

// plain makes one line of a text, with nothing that a terminal would act on.
func plain(s string) string { return text.Printable(s, longestLine) }

func escapeMarkdown(s string) string {
	return markdownMarks.ReplaceAllStringFunc(plain(s), func(mark string) string {
		if mark == "www." {
			return `www\.`
		}
		return `\` + mark
	})
}
