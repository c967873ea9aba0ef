package dashboard

import (
	"context"
	"encoding/csv"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"go.uber.org/zap"

	"opine/internal/insight"
	"opine/internal/text"
	"opine/schemas"
)

const mostExported = 10_000

// Searching is a question for reviews.
type Searching struct {
	insight.Filter
	insight.Search
}

func (a api) reviews() {
	route(a, "GET /api/reviews", "The reviews behind a number, the latest first", func(ctx context.Context, in *struct {
		Searching
		Offset int `query:"offset" minimum:"0" maximum:"100000"`
		Limit  int `query:"limit" minimum:"1" maximum:"100" default:"20"`
	}) (insight.Found, error) {
		return a.reader.Reviews(ctx, in.Filter, in.Search, in.Offset, in.Limit)
	})

	export := operation("GET /api/reviews.csv", "The latest 10,000 of those reviews")
	export.Responses = map[string]*huma.Response{
		"200": {Description: "OK", Content: map[string]*huma.MediaType{"text/csv": {}}},
	}
	huma.Register(a.huma, export, func(ctx context.Context, in *Searching) (*huma.StreamResponse, error) {
		reviews, err := inTurn(ctx, a, func() (insight.Reviews, error) {
			return a.reader.AllReviews(ctx, in.Filter, in.Search, mostExported)
		})
		if err != nil {
			return nil, err
		}
		return &huma.StreamResponse{Body: func(response huma.Context) {
			response.SetHeader("Content-Type", "text/csv; charset=utf-8")
			response.SetHeader("Content-Disposition", `attachment; filename="reviews.csv"`)
			if err := writeReviews(response.BodyWriter(), reviews); err != nil {
				a.log.Warn("cannot finish an export", zap.Error(err))
				panic(http.ErrAbortHandler) // A broken download is better than a short file that looks whole.
			}
		}}, nil
	})
}

func writeReviews(w io.Writer, reviews insight.Reviews) error {
	if _, err := io.WriteString(w,
		"\uFEFFid,topic,date,product,source,stars,status,attributes,opinions,matching_sentences,text\n"); err != nil {
		return err
	}
	sheet := csv.NewWriter(w)
	for r, err := range reviews {
		if err != nil {
			return err
		}
		var stars string
		if r.Stars != nil {
			stars = strconv.FormatFloat(*r.Stars, 'f', -1, 64)
		}
		var attributes, findings []string
		for _, name := range slices.Sorted(maps.Keys(r.Attributes)) {
			attributes = append(attributes, name+"="+r.Attributes[name])
		}
		characters := []rune(r.Text)
		for _, m := range r.Marks {
			findings = append(findings, spellMark(m, characters))
		}
		row := []string{
			r.ID, r.Topic, r.Date, r.Product, r.Source, stars, r.Status,
			strings.Join(attributes, "\n"), strings.Join(findings, "\n"), strings.Join(r.Quotes(), "\n"), r.Text,
		}
		for i := range row {
			row[i] = text.ForSpreadsheet(row[i])
		}
		if err := sheet.Write(row); err != nil {
			return err
		}
	}
	sheet.Flush()
	return sheet.Error()
}

// spellMark returns a line such as "parcel: never came (negative fact, delivery)".
func spellMark(m insight.Mark, characters []rune) string {
	label := schemas.Finding{
		Kind: schemas.Kind(m.Kind), Sentiment: schemas.Sentiment(m.Sentiment), Category: m.Category,
	}.Label()
	line := string(characters[m.Opinion.Start:m.Opinion.End]) + " (" + label + ")"
	if m.Name == "" {
		return line
	}
	return m.Name + ": " + line
}
