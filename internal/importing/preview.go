package importing

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/source/export"
	"opine/internal/store"
	"opine/internal/text"
	"opine/internal/versions"
	"opine/schemas"
)

const (
	// previewed is how many reviews a preview shows, and previewedRunes how much of each.
	previewed, previewedRunes = 8, 600
	// mostColumns is how many a user can choose from.
	mostColumns = 1000
)

// FilePreview is how a file is read under some choices. Nothing has been sent yet.
type FilePreview struct {
	Reading Reading `json:"reading" doc:"What the user has chosen. The rest is left to opine"`
	// RememberedFrom names the earlier file whose choices those are.
	RememberedFrom string `json:"remembered_from,omitempty"`
	// Error or Doubt is set if the file cannot be imported so.
	Error string     `json:"error,omitempty"`
	Doubt *FileDoubt `json:"doubt,omitempty"`

	Format  string                   `json:"format,omitempty"`
	Columns []FileColumn             `json:"columns"`
	Chosen  map[export.Role][]string `json:"chosen" doc:"The columns that each role has"`
	Mapping []MappedField            `json:"mapping" doc:"The same in words, with scales and attributes"`
	Notes   []string                 `json:"notes" doc:"What was passed over or left unknown"`
	// Unread is set if the model would turn many of the reviews away, and the multilingual one would not.
	Unread *Advice `json:"unread,omitempty"`

	First    []PreviewedReview `json:"first"`
	Reviews  int               `json:"reviews" doc:"The rows that would be sent, deletes included"`
	Deletes  int               `json:"deletes"`
	Rejected int               `json:"rejected"`
	Faults   []string          `json:"faults" doc:"Why the first 20 of those cannot be read"`
}

// FileColumn is one that a user can choose, with its first few different values.
type FileColumn struct {
	Name    string   `json:"name"`
	Samples []string `json:"samples"`
}

func columnsOf(columns []export.Column) []FileColumn {
	all := []FileColumn{}
	for _, c := range columns[:min(len(columns), mostColumns)] {
		all = append(all, FileColumn{Name: c.Name, Samples: c.Samples})
	}
	return all
}

// FileDoubt is a question that the user must settle, about some columns.
type FileDoubt struct {
	Question string        `json:"question"`
	Columns  []FileColumn  `json:"columns"`
	Answers  []DoubtAnswer `json:"answers" doc:"The likeliest first"`
}

// DoubtAnswer settles a [FileDoubt], once its columns are set in the [Reading].
type DoubtAnswer struct {
	Label   string                   `json:"label"`
	Columns map[export.Role][]string `json:"columns"`
}

// MappedField says what one field of a review is made of.
type MappedField struct {
	Field string `json:"field"`
	From  string `json:"from"`
}

// PreviewedReview is a row as it would be sent, with its text cut short.
type PreviewedReview struct {
	Title      string            `json:"title"`
	Text       string            `json:"text"`
	Rating     *float64          `json:"rating,omitempty"`
	RatingMax  float64           `json:"rating_max"`
	Time       string            `json:"time" doc:"As much of it as is known"`
	Product    string            `json:"product"`
	Source     string            `json:"source"`
	Attributes map[string]string `json:"attributes,omitempty"`
}

func emptyPreview(r Reading) FilePreview {
	return FilePreview{
		Reading: r, Columns: []FileColumn{}, Chosen: map[export.Role][]string{}, Mapping: []MappedField{},
		Notes: []string{}, First: []PreviewedReview{}, Faults: []string{},
	}
}

// offer lets the user choose among a header's columns, for a file that fails before its own are known.
func (p *FilePreview) offer(header []string) {
	for i, name := range header[:min(len(header), mostColumns)] {
		if name == "" || slices.Index(header, name) < i {
			name = strconv.Itoa(i + 1)
		}
		p.Columns = append(p.Columns, FileColumn{Name: name, Samples: []string{}})
	}
}

func (p *FilePreview) fail(err error) {
	noText, textless := errors.AsType[export.NoTextError](err)
	doubt, inDoubt := errors.AsType[export.AmbiguousError](err)
	switch {
	case inDoubt:
		p.Doubt = &FileDoubt{Question: doubt.Question, Columns: columnsOf(doubt.Columns)}
		for _, answer := range doubt.Answers {
			p.Doubt.Answers = append(p.Doubt.Answers, DoubtAnswer{Label: answer.Label, Columns: answer.Columns})
		}
	case textless:
		p.Error = "no column looks like the reviews' text\nTry: choose it as the --text-column"
		p.Columns = columnsOf(noText.Columns)
	default:
		p.Error = err.Error()
	}
}

// read goes through all of a file as sending would, so that every fault shows before anything is sent.
// It returns the first message.
func (p *FilePreview) read(ctx context.Context, db *store.DB, file File) (first *record.Record, _ error) {
	p.Format, p.Chosen, p.Notes = file.Format(), file.Chosen(), append(p.Notes, file.Notes()...)
	p.Columns = columnsOf(file.Columns())
	for _, choice := range file.Choices() {
		p.Mapping = append(p.Mapping, MappedField(choice))
	}
	var faults bytes.Buffer
	files := NewFiles(&faults, "")
	files.Add(file)
	if err := files.CheckIDs(); err != nil {
		return nil, err
	}
	check := asMessages(newImport(file.Name), func(message record.Record) error {
		if first == nil {
			first = &message
		}
		return nil
	})
	err := files.Each(ctx, func(row *export.Row) error {
		err := check(row)
		if row.Err == nil && !row.Deleted && len(p.First) < previewed {
			p.First = append(p.First, previewOf(row.Review))
		}
		return err
	})
	p.Reviews, p.Deletes, p.Rejected = files.accepted, files.deletes, files.rejected
	p.Notes, p.Unread = append(p.Notes, files.remarks()...), files.LanguageAdvice(ctx, db)
	for line := range strings.Lines(faults.String()) {
		p.Faults = append(p.Faults, text.Printable(strings.TrimPrefix(line, file.Name), 300))
	}
	if err == nil && p.Reviews == 0 {
		err = errors.New("the file has no review that can be read")
	}
	return first, err
}

func previewOf(r schemas.Review) PreviewedReview {
	shorten := func(s string) string {
		if short := fmt.Sprintf("%.*s", previewedRunes, s); len(short) < len(s) {
			return short + "…"
		}
		return s
	}
	written, _ := r.Time.MarshalJSON()           // It never fails.
	spelt, _ := strconv.Unquote(string(written)) // JSON's null gives none.
	return PreviewedReview{
		Title: shorten(
			text.Cleaned(r.Title),
		),
		Text:       shorten(text.Cleaned(r.Text)),
		Rating:     r.Rating,
		RatingMax:  r.Scale(),
		Time:       spelt,
		Product:    r.Product,
		Source:     r.Source,
		Attributes: r.Attributes,
	}
}

// checkMapping fails if workers read a topic in a way that makes something else of an import's message.
func checkMapping(ctx context.Context, db *store.DB, topic string, message record.Record) error {
	version, err := db.ActiveVersion(ctx)
	if errors.Is(err, store.ErrNoVersion) {
		return nil
	} else if err != nil {
		return err
	}
	pins, err := versions.ReadPins(ctx, db, version.ID)
	if err != nil {
		return err
	}
	read := func(settings source.Settings) (m source.Message, err error) {
		mapping, err := source.NewMapping(settings, nil)
		if err == nil {
			m, err = mapping.Read(ctx, message)
		}
		return m, err
	}
	sent, _ := read(source.Settings{}) // It is in opine's own form.
	got, err := read(pins.Topics[topic].Mapping)
	if err != nil || got.Skipped || got.ID != sent.ID || got.Text != sent.Text || got.Deleted != sent.Deleted {
		return fmt.Errorf("workers read topic %s with a mapping that does not fit imported reviews\n"+
			"Try: ask whoever runs opine to give imports a topic of their own", topic)
	}
	return nil
}
