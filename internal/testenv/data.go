package testenv

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"opine/schemas"
)

// Root returns the checkout's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Data returns the folder of public data: $OPINE_DATA, or ../shared/data beside the checkout.
// Without one it skips the test. A file that is missing from it is a failure.
func Data(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("OPINE_DATA")
	if dir == "" {
		dir = filepath.Join(Root(), "..", "shared", "data")
	}
	if _, err := os.Stat(dir); err != nil {
		t.Skipf("skipped, because the public data is not in %s", dir)
	}
	return dir
}

// RealReviews returns the same random sample of the public reviews every time.
func RealReviews(t testing.TB, n int) []schemas.Review {
	t.Helper()
	type line struct{ Source, Product, Text string }
	var reviews []schemas.Review
	for _, row := range JSONLines[line](t, filepath.Join(Data(t), "reviews", "reviews.jsonl.gz")) {
		reviews = append(reviews, schemas.Review{
			ID: fmt.Sprint("real-", len(reviews)), Source: row.Source, Product: row.Product, Text: row.Text,
		})
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(reviews), func(i, j int) {
		reviews[i], reviews[j] = reviews[j], reviews[i]
	})
	return reviews[:n]
}

// LabelledFindings returns a dev set of findings, "english" or "languages", as results.
func LabelledFindings(t testing.TB, set string) (labelled []schemas.Result) {
	t.Helper()
	type line struct {
		Text      string
		Sentences [][2]int
		Findings  []struct {
			Aspect, Phrase [2]int
			Kind           schemas.Kind
			Sentiment      schemas.Sentiment
			Category       string
		}
	}
	span := func(at [2]int) schemas.Span { return schemas.Span{Start: at[0], End: at[1]} }
	for _, row := range JSONLines[line](t, filepath.Join(Data(t), "findings", set+"-dev.jsonl.gz")) {
		result := schemas.Result{Review: schemas.Review{Text: row.Text}}
		for _, at := range row.Sentences {
			sentence := schemas.NewSentence(at[0], at[1])
			for _, f := range row.Findings {
				if at[0] <= f.Phrase[0] && f.Phrase[0] < at[1] {
					sentence.Add(schemas.Finding{
						Aspect: schemas.Aspect{Span: span(f.Aspect)}, Phrase: span(f.Phrase),
						Kind: f.Kind, Sentiment: f.Sentiment, Category: f.Category,
					})
				}
			}
			result.Sentences = append(result.Sentences, sentence)
		}
		labelled = append(labelled, result)
	}
	return labelled
}

// SampleReviews returns the demo's made-up reviews.
func SampleReviews(t testing.TB) []schemas.Review {
	t.Helper()
	return JSONLines[schemas.Review](t, filepath.Join(Root(), "internal", "cli", "sample.jsonl"))
}

// JSONLines reads a file of JSON values, which is gzipped if its name says so.
func JSONLines[T any](t testing.TB, path string) []T {
	t.Helper()
	file, err := os.Open(path)
	Check(t, err)
	defer file.Close()
	var content io.Reader = file
	if filepath.Ext(path) == ".gz" {
		content, err = gzip.NewReader(file)
		Check(t, err)
	}
	var values []T
	for decoder := json.NewDecoder(content); decoder.More(); {
		var value T
		Check(t, decoder.Decode(&value))
		values = append(values, value)
	}
	return values
}

// Cases returns the folder of hard inputs, which lies beside the public data. Without one it skips the test.
func Cases(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(Data(t), "..", "cases")
	if _, err := os.Stat(dir); err != nil {
		t.Skipf("skipped, because the cases are not in %s", dir)
	}
	return dir
}
