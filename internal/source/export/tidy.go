package export

import (
	"slices"
	"strings"

	"opine/internal/source/derive"
	"opine/internal/source/field"
	"opine/internal/text"
)

// tidy leaves of a review's words only what the customer wrote, and each thing once. It comes after the id is
// derived, which so depends on none of this.
func (f *File) tidy(row *Row) {
	m := &f.mapping
	if !m.own && f.live == nil {
		row.Title, row.Product = unlisted(row.Title), unlisted(row.Product)
		row.Text = f.tidyText(row)
	}
	row.Title, row.Text = text.WithoutFurniture(row.Title, row.Text)
	if translated := unlisted(m.translation.of(row.cells)); !field.Blank(translated) {
		_, translated = text.WithoutFurniture("", translated)
		row.Text = text.WithTranslation(row.Text, translated)
	}
}

// tidyText leaves out a column that only repeats another of its row.
func (f *File) tidyText(row *Row) string {
	m := &f.mapping
	if len(m.texts) == 1 && row.Text != "" {
		return unlisted(row.Text)
	}
	var kept []string
	for _, part := range f.textsOf(row.cells) {
		_, part = text.WithoutFurniture("", unlisted(part))
		if part != "" && !slices.ContainsFunc(kept, func(earlier string) bool { return repeats(part, earlier) }) {
			kept = append(slices.DeleteFunc(kept, func(earlier string) bool { return repeats(earlier, part) }), part)
		}
	}
	return strings.Join(kept, "\n")
}

func repeats(part, whole string) bool {
	return len(part) <= len(whole)+len("…") && field.IsProse(part) &&
		strings.Contains(derive.SameWords(whole), strings.TrimRight(derive.SameWords(part), ". "))
}
