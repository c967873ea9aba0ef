package testenv

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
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
	file, err := os.Open(filepath.Join(Data(t), "reviews", "reviews.jsonl.gz"))
	Check(t, err)
	defer file.Close()
	plain, err := gzip.NewReader(file)
	Check(t, err)
	var reviews []schemas.Review
	for decoder := json.NewDecoder(plain); decoder.More(); {
		var row struct{ Source, Product, Text string }
		Check(t, decoder.Decode(&row))
		reviews = append(reviews, schemas.Review{
			ID: fmt.Sprint("real-", len(reviews)), Source: row.Source, Product: row.Product, Text: row.Text,
		})
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(reviews), func(i, j int) {
		reviews[i], reviews[j] = reviews[j], reviews[i]
	})
	return reviews[:n]
}

// SampleReviews returns the demo's made-up reviews.
func SampleReviews(t testing.TB) []schemas.Review {
	t.Helper()
	return JSONLines[schemas.Review](t, filepath.Join(Root(), "internal", "cli", "sample.jsonl"))
}

// JSONLines reads a file of JSON values.
func JSONLines[T any](t testing.TB, path string) []T {
	t.Helper()
	file, err := os.Open(path)
	Check(t, err)
	defer file.Close()
	var values []T
	for decoder := json.NewDecoder(file); decoder.More(); {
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
