package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"opine/internal/source/table"
	"opine/internal/text"
	"opine/schemas"
)

// The columns of a sheet of labels, in the order that SheetWriter writes them.
const (
	reviewColumn = iota
	sentenceColumn
	aspectColumn
	opinionColumn
	sentimentColumn
	confidenceColumn
)

func sheetHeader() []string {
	return []string{"review", "sentence", "aspect", "opinion", "sentiment", "confidence"}
}

func columnNamed(name string) int {
	return slices.Index(sheetHeader(), strings.ToLower(strings.TrimSpace(name)))
}

// readSheet returns a labelled review for each sentence of a sheet. A row without a sentence adds
// to the one above it.
func readSheet(sheet *table.Table) (labelled []schemas.Result, err error) {
	var columns [confidenceColumn]int
	for i := range columns {
		columns[i] = slices.IndexFunc(sheet.Header, func(name string) bool { return columnNamed(name) == i })
		if columns[i] < 0 && i != reviewColumn {
			return nil, fmt.Errorf("it has no column %q (found: %q)\nTry: a sheet from opine score --csv, or results from opine score --json",
				sheetHeader()[i], sheet.Header)
		}
	}
	var faults faults
	places, at := map[[2]string]int{}, -1
	for row, err := range sheet.Rows() {
		if err != nil {
			return nil, err
		}
		cell := func(column int) string { return typedText(row.Cell(columns[column])) }
		if id, sentence := cell(reviewColumn), cell(sentenceColumn); sentence != "" {
			var seen bool
			if at, seen = places[[2]string{id, sentence}]; !seen {
				at, places[[2]string{id, sentence}] = len(labelled), len(labelled)
				labelled = append(labelled, unlabelled(id, sentence, row.Line))
			}
		}
		switch {
		case row.Err != nil:
			faults.add(row.Line, row.Err)
		case at < 0:
			faults.add(row.Line, errors.New("it has no sentence"))
		default:
			faults.add(row.Line, addLabel(&labelled[at], cell(aspectColumn), cell(opinionColumn), cell(sentimentColumn)))
		}
	}
	return labelled, faults.err()
}

// typedText undoes the apostrophe that kept a spreadsheet from running the text as a formula.
func typedText(cell string) string {
	if len(cell) > 1 && cell[0] == '\'' && strings.ContainsRune("=+-@", rune(cell[1])) {
		cell = cell[1:]
	}
	return strings.TrimSpace(strings.ReplaceAll(cell, "\r\n", "\n"))
}

func unlabelled(id, sentence string, line int) schemas.Result {
	if id == "" {
		id = fmt.Sprint("line ", line)
	}
	return schemas.Result{
		Review: schemas.Review{ID: id, Text: sentence},
		Status: schemas.Scored,
		Sentences: []schemas.Sentence{{
			End: utf8.RuneCountInString(sentence), Overall: []schemas.OverallOpinion{}, Triplets: []schemas.Triplet{},
		}},
	}
}

// addLabel places a row's words in its sentence. Where they occur more than once, the aspect and
// the opinion that stand closest are meant, and a repeated row means the next closest.
func addLabel(review *schemas.Result, aspect, opinion, sentiment string) error {
	if aspect+opinion+sentiment == "" {
		return nil
	}
	if opinion == "" {
		return errors.New("it has no opinion: copy the words that give it, or empty the aspect and the sentiment too")
	}
	sentence := &review.Sentences[0]
	meant, err := readSentiment(sentiment)
	if err != nil {
		return err
	}
	opinions, err := occurrences(review.Text, "opinion", opinion)
	if err != nil {
		return err
	}
	if aspect == "" {
		if i := slices.IndexFunc(opinions, func(s schemas.Span) bool {
			return !slices.ContainsFunc(sentence.Overall, func(o schemas.OverallOpinion) bool { return o.Opinion == s })
		}); i >= 0 {
			sentence.Overall = append(sentence.Overall, schemas.OverallOpinion{Opinion: opinions[i], Sentiment: meant, Confidence: 1})
		}
		return nil
	}
	aspects, err := occurrences(review.Text, "aspect", aspect)
	if err != nil {
		return err
	}
	return addClosest(sentence, aspects, opinions, meant)
}

func addClosest(sentence *schemas.Sentence, aspects, opinions []schemas.Span, sentiment schemas.Sentiment) error {
	var free []schemas.Triplet
	var contradicts bool
	for _, aspect := range aspects {
		for _, opinion := range opinions {
			t := schemas.Triplet{Aspect: schemas.Aspect{Span: aspect, Name: text.AspectName(aspect.Text)}, Opinion: opinion, Sentiment: sentiment, Confidence: 1}
			if i := slices.IndexFunc(sentence.Triplets, func(old schemas.Triplet) bool { return pair(key(old)) == pair(key(t)) }); i < 0 {
				free = append(free, t)
			} else if sentence.Triplets[i].Sentiment != sentiment {
				contradicts = true
			}
		}
	}
	switch gap := func(t schemas.Triplet) int { return max(t.Aspect.Start-t.Opinion.End, t.Opinion.Start-t.Aspect.End) }; {
	case len(free) > 0:
		sentence.Triplets = append(sentence.Triplets, slices.MinFunc(free, func(a, b schemas.Triplet) int { return gap(a) - gap(b) }))
	case contradicts:
		return errors.New("an earlier row gives this aspect and opinion another sentiment")
	}
	return nil
}
