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

// The columns of a sheet of labels, in the order that Sheet writes them.
const (
	reviewColumn = iota
	sentenceColumn
	aspectColumn
	opinionColumn
	sentimentColumn
	confidenceColumn
	kindColumn
	categoryColumn
	sheetColumns
)

func sheetHeader() []string {
	return []string{"review", "sentence", "aspect", "opinion", "sentiment", "confidence", "kind", "category"}
}

func columnNamed(name string) int {
	return slices.Index(sheetHeader(), strings.ToLower(strings.TrimSpace(name)))
}

// readSheet returns a labelled review for each sentence of a sheet. A row without a sentence adds
// to the one above it.
func readSheet(sheet *table.Table) (labelled []schemas.Result, err error) {
	var columns [sheetColumns]int
	for i := range columns {
		columns[i] = slices.IndexFunc(sheet.Header, func(name string) bool { return columnNamed(name) == i })
		if required := sentenceColumn <= i && i <= sentimentColumn; required && columns[i] < 0 {
			return nil, fmt.Errorf("it has no column %q (found: %q)\n"+
				"Try: a sheet from opine score --csv, or results from opine score --json",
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
			faults.add(row.Line, addLabel(&labelled[at], cell))
		}
	}
	return labelled, faults.err()
}

// typedText undoes the apostrophes that kept a spreadsheet from running the text as a formula.
func typedText(cell string) string {
	return strings.TrimSpace(strings.ReplaceAll(text.FromSpreadsheet(cell), "\r\n", "\n"))
}

func unlabelled(id, sentence string, line int) schemas.Result {
	if id == "" {
		id = fmt.Sprint("line ", line)
	}
	return schemas.Result{
		Review:    schemas.Review{ID: id, Text: sentence},
		Status:    schemas.Scored,
		Sentences: []schemas.Sentence{schemas.NewSentence(0, utf8.RuneCountInString(sentence))},
	}
}

// addLabel places a row's words in its sentence.
func addLabel(review *schemas.Result, cell func(column int) string) error {
	aspect, opinion := cell(aspectColumn), cell(opinionColumn)
	// A kind or a category that is left alone in its row is what remains of a finding that was cleared.
	if aspect+opinion+cell(sentimentColumn) == "" {
		return nil
	}
	if opinion == "" {
		return errors.New("it has no opinion: copy the words that give it, or empty the aspect and the sentiment too")
	}
	label, err := readNames(cell(sentimentColumn), cell(kindColumn), cell(categoryColumn))
	if err != nil {
		return err
	}
	phrases, err := occurrences(review.Text, "opinion", opinion)
	if err != nil {
		return err
	}
	aspects := []schemas.Span{{}}
	if aspect != "" {
		if aspects, err = occurrences(review.Text, "aspect", aspect); err != nil {
			return err
		}
	}
	return addClosest(&review.Sentences[0], aspects, phrases, label)
}

// addClosest gives the label the aspect and the phrase that stand closest, where its words occur
// more than once. A repeated row means the next closest.
func addClosest(sentence *schemas.Sentence, aspects, phrases []schemas.Span, label schemas.Finding) error {
	var free []schemas.Finding
	var contradicts bool
	earlier := sentence.Findings()
	for _, aspect := range aspects {
		for _, phrase := range phrases {
			label.Aspect, label.Phrase = named(aspect), phrase
			i := slices.IndexFunc(earlier, func(f schemas.Finding) bool { return pair(key(f)) == pair(key(label)) })
			if i < 0 {
				free = append(free, label)
			} else if earlier[i].Sentiment != label.Sentiment {
				contradicts = true
			}
		}
	}
	gap := func(f schemas.Finding) int { return max(0, f.Aspect.Start-f.Phrase.End, f.Phrase.Start-f.Aspect.End) }
	switch {
	case len(free) > 0:
		sentence.Add(slices.MinFunc(free, func(a, b schemas.Finding) int { return gap(a) - gap(b) }))
	case contradicts && label.HasAspect():
		return errors.New("an earlier row gives this aspect and opinion another sentiment")
	}
	return nil
}
