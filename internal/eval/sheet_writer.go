package eval

import (
	"cmp"
	"fmt"
	"slices"

	"opine/schemas"
)

// DoubtFloor is the threshold to score at for Sheet to see what a model nearly said.
const DoubtFloor = 0.1

// Sheet turns results into rows for a person to correct: one for each triplet and overall opinion,
// and one for each sentence with neither.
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
		} else if s.held = append(s.held, d); len(s.held)/2 > s.LeastSure {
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
	add := func(aspect, opinion string, sentiment schemas.Sentiment, confidence float64) {
		if confidence < s.Threshold {
			d.doubt = max(d.doubt, confidence)
			return
		}
		d.doubt = max(d.doubt, 1-confidence)
		d.rows = append(d.rows, []string{id, text, aspect, opinion, string(sentiment), fmt.Sprintf("%.2f", confidence)})
	}
	for _, t := range sentence.Triplets {
		add(t.Aspect.Text, t.Opinion.Text, t.Sentiment, t.Confidence)
	}
	for _, o := range sentence.Overall {
		add("", o.Opinion.Text, o.Sentiment, o.Confidence)
	}
	if d.rows == nil {
		d.rows = [][]string{{id, text, "", "", "", ""}}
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
