package eval

import (
	"cmp"
	"fmt"
	"slices"

	"opine/schemas"
)

// DoubtFloor is the threshold to score at for Sheet to see what a model nearly said.
const DoubtFloor = 0.1

// overlookedDoubt is the least doubt of a sentence whose review has few stars and no complaint. It is about that of
// a finding at the threshold.
const overlookedDoubt = 0.45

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
	overlooked := s.overlooked(result)
	for _, sentence := range result.Sentences {
		d := s.sentence(result.ID, string(text[sentence.Start:sentence.End]), sentence)
		if overlooked { // One of its sentences most likely holds a complaint.
			d.doubt = max(d.doubt, overlookedDoubt+(1-overlookedDoubt)/float64(len(result.Sentences)))
		}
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

// overlooked reports whether a review has one or two stars, and the model found no complaint in it.
func (s *Sheet) overlooked(result schemas.Result) bool {
	return result.Rating != nil && *result.Rating < result.Scale()/2 &&
		!slices.ContainsFunc(findings(result), func(f schemas.Finding) bool {
			return f.Sentiment == schemas.Negative && f.Confidence >= s.Threshold
		})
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
