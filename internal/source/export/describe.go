package export

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"opine/internal/source/field"
)

// mostListed is how many names a message lists.
const mostListed = 40

// Choice is one line of a file's mapping, in words.
type Choice struct{ Field, From string }

// Column is a column of a file, as it is shown to someone who must choose among them.
type Column struct {
	// Name is how [Options.Columns] names it: by its header, or by its number where that is not enough.
	Name string `json:"name"`
	// Samples are its first few different values, cut short.
	Samples []string `json:"samples"`
}

// Columns returns the file's columns, or those of a workbook's first sheet with reviews.
func (f *File) Columns() []Column { return shown(f.columns) }

func shown(columns []*column) []Column {
	all := []Column{}
	for _, c := range columns {
		if c.index >= 0 {
			all = append(all, Column{c.handle, c.samples})
		}
	}
	return all
}

// Chosen returns the columns that each role was given, named as in [File.Columns]. A role without any is left out.
func (f *File) Chosen() map[Role][]string {
	m, chosen := &f.mapping, map[Role][]string{}
	for role, columns := range map[Role][]*column{
		ID: {m.id}, Text: slices.Concat(m.texts, m.spareTexts), Title: {m.title}, Rating: {m.rating}, Time: {m.time},
		Updated: {m.updated}, Product: {m.product}, Source: {m.source}, Author: {m.author}, Link: {cmp.Or(m.link, m.page)},
		Reply: m.replies, ReplyTime: {m.replyTime}, Votes: {m.votes},
	} {
		if names := handles(columns...); names != nil {
			chosen[role] = names
		}
	}
	return chosen
}

// Format says how the file is read, like "CSV with semicolons".
func (f *File) Format() string {
	if f.others == nil {
		return f.table.Description
	}
	var names []string
	for _, sheet := range f.sheets() {
		names = append(names, strconv.Quote(sheet.table.Sheet))
	}
	return "Excel, sheets " + strings.Join(names, ", ")
}

// Notes says which likely columns and which sheets were passed over, and how to have them.
func (f *File) Notes() (notes []string) {
	for _, sheet := range f.sheets() {
		for _, note := range sheet.mapping.notes {
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

// Choices returns the mapping that was chosen, and after it that of each sheet which is read otherwise.
// It is nil for a live stream.
func (f *File) Choices() []Choice {
	if f.live != nil {
		return nil
	}
	first := f.choices()
	all := slices.Clone(first)
	for _, sheet := range f.others {
		if choices := sheet.choices(); !slices.Equal(choices, first) {
			all = append(append(all, Choice{"sheet", strconv.Quote(sheet.table.Sheet) + " differs:"}), choices...)
		}
	}
	return all
}

func (f *File) choices() (choices []Choice) {
	m := &f.mapping
	used := map[*column]bool{m.productCode: true, m.ratingMax: true, m.deleted: true, m.replyTo: true}
	add := func(field, remark string, columns ...*column) {
		var names []string
		for _, c := range columns {
			used[c] = true
			for _, part := range parts(c) {
				used[part] = true
			}
			if c != nil {
				names = append(names, c.quoted())
			}
		}
		if names != nil {
			choices = append(choices, Choice{field, strings.Join(names, " + ") + remark})
		}
	}
	given := func(field, value string, c *column) {
		if value != "" {
			choices = append(choices, Choice{field, strconv.Quote(value) + " for every review"})
		} else {
			add(field, "", c)
		}
	}
	add("text", "", m.texts...)
	add("text if empty", "", m.spareTexts...)
	add("translation", "", m.translation)
	add("title", "", m.title)
	add("rating", f.describeScales(), m.rating)
	add("time", f.describeOrders(), m.time)
	add("updated", "", m.updated)
	given("product", f.options.Product, m.product)
	given("source", f.options.Source, m.source)
	add("id", "", m.id)
	if m.id == nil {
		choices = append(choices, Choice{"id", "derived from " + m.describeClues()})
		used[m.link], used[m.author], used[m.guest] = true, true, true
	}
	add("reply", ", only whether there is one", m.replies...)
	add("reply time", "", m.replyTime)
	add("votes", "", m.votes)
	add("link", "", m.page)
	for _, a := range m.attributes {
		add(a.name, "", a.column)
	}
	if unused := slices.DeleteFunc(slices.Clone(f.columns), func(c *column) bool { return used[c] }); len(unused) > 0 {
		choices = append(choices, Choice{"not used", list(unused)})
	}
	return choices
}

func (m *mapping) describeClues() string {
	var clues []string
	if m.link != nil {
		clues = append(clues, strconv.Quote(m.link.title()))
	}
	stable := m.time != nil && m.time != m.updated
	switch {
	case stable && m.author != nil:
		clues = append(clues, fmt.Sprintf("product, %q and time", m.author.title()))
	case stable && m.updated != nil:
		clues = append(clues, "product and time")
	}
	return strings.Join(append(clues, "content"), ", or else ")
}

func (f *File) describeScales() string {
	if m := f.mapping; m.ratingMax != nil {
		return fmt.Sprintf(", out of %q", m.ratingMax.title())
	}
	return f.describeHabit(func(h *habits) string { return fmt.Sprint("out of ", h.scale.Max) })
}

func (f *File) describeOrders() string {
	return f.describeHabit(func(h *habits) string {
		return map[field.Order]string{
			field.DayFirst: "day first", field.MonthFirst: "month first", field.YearFirst: "year first",
		}[h.dates.Order]
	})
}

// describeHabit gives what most sources do, and names those that differ.
func (f *File) describeHabit(describe func(*habits) string) (words string) {
	sources := map[string][]string{}
	for _, source := range slices.Sorted(maps.Keys(f.habits)) {
		if habit := describe(f.habits[source]); habit != "" {
			sources[habit] = append(sources[habit], source)
		}
	}
	commonFirst := func(a, b string) int { return cmp.Or(len(sources[b])-len(sources[a]), strings.Compare(a, b)) }
	for i, habit := range slices.SortedFunc(maps.Keys(sources), commonFirst) {
		words += ", " + habit
		if i > 0 {
			words += fmt.Sprintf(" for %q", sources[habit][:min(len(sources[habit]), mostListed)])
		}
	}
	return words
}

// title is what a message calls the column.
func (c *column) title() string { return cmp.Or(c.name, c.label, fmt.Sprint("column ", c.index+1)) }

// quoted names a column, or those that a field is made of.
func (c *column) quoted() string {
	if c.members == nil {
		return strconv.Quote(c.title())
	}
	var names []string
	for _, member := range c.members {
		names = append(names, member.quoted())
	}
	return strings.Join(names, c.between)
}

func quotedList(columns []*column) string {
	var names []string
	for _, c := range columns[:min(len(columns), mostListed)] {
		names = append(names, fmt.Sprintf("%.80q", c.title()))
	}
	return strings.Join(names, " and ")
}

// list names columns, in quotes where a name has a comma, or what a terminal would act on.
func list(columns []*column) string {
	const longest = 80
	var names []string
	for _, c := range columns[:min(len(columns), mostListed)] {
		name := fmt.Sprintf("%.*s", longest, c.title())
		if safe := strconv.Quote(name); safe != `"`+name+`"` || strings.Contains(name, ",") {
			name = safe
		}
		names = append(names, name)
	}
	if more := len(columns) - mostListed; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}

var (
	bare        = regexp.MustCompile(`^[\pL\pN_./-]+$`)
	unprintable = regexp.MustCompile(`\pC`)
)

// Quoted returns a name as it can be typed in a shell.
func Quoted(name string) string {
	if bare.MatchString(name) {
		return name
	}
	return "'" + strings.ReplaceAll(unprintable.ReplaceAllString(name, " "), "'", `'\''`) + "'"
}
