package eval

import (
	"cmp"
	"fmt"
	"slices"

	"opine/schemas"
)

// DoubtFloor is the threshold to score at for Sheet to see what a model nearly said.
const DoubtFloor = 0.1

// Sheet turns results into rows for a person to correct: one for each finding,
// and one for each sentence without any.
type Sheet struct {
	// Threshold is the least confidence that gets a row.
	Threshold float64
	// LeastSure, unless 0, keeps only so many distinct sentences, and holds them back for Rest.
	LeastSure int

	held []doubted
}

type doubted struct {
	rows [][]string
	// doubt is the highest chance that one of the sentence's rows is wrong, or is missing.
	doubt float64
}

// Header names the columns.
func (*Sheet) Header() []string { return sheetHeader() }

// Rows returns the rows of a result that are not held back.
func (s *Sheet) Rows(result schemas.Result) (rows [][]string) {
	text := []rune(result.Text)
	for _, sentence := range result.Sentences {
		d := s.sentence(result.ID, string(text[sentence.Start:sentence.End]), sentence)
		if s.LeastSure == 0 {
			rows = append(rows, d.rows...)
			continue
		}
		s.held = append(s.held, d)
		if len(s.held)/2 > s.LeastSure {
			s.trim()
		}
	}
	return rows
}

// Rest returns the rows that were held back, least sure first.
func (s *Sheet) Rest() (rows [][]string) {
	s.trim()
	for _, d := range s.held {
		rows = append(rows, d.rows...)
	}
	return rows
}

func (s *Sheet) sentence(id, text string, sentence schemas.Sentence) (d doubted) {
	for _, f := range sentence.Findings() {
		if f.Confidence < s.Threshold {
			d.doubt = max(d.doubt, f.Confidence)
			continue
		}
		d.doubt = max(d.doubt, 1-f.Confidence)
		d.rows = append(d.rows, []string{
			id, text, f.Aspect.Text, f.Phrase.Text, string(f.Sentiment),
			fmt.Sprintf("%.2f", f.Confidence), string(f.Kind), f.Category,
		})
	}
	if d.rows == nil {
		row := make([]string, sheetColumns)
		row[reviewColumn], row[sentenceColumn] = id, text
		d.rows = [][]string{row}
	}
	return d
}

func (s *Sheet) trim() {
	slices.SortStableFunc(s.held, func(a, b doubted) int { return cmp.Compare(b.doubt, a.doubt) })
	seen := map[string]bool{}
	s.held = slices.DeleteFunc(s.held, func(d doubted) bool {
		text := d.rows[0][sentenceColumn]
		drop := seen[text] || len(seen) == s.LeastSure
		if !drop {
			seen[text] = true
		}
		return drop
	})
}
