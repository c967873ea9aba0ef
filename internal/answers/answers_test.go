package answers_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"opine/infer"
	"opine/internal/insight"
	"opine/internal/insight/insighttest"
	"opine/internal/record"
	"opine/internal/testenv"
	"opine/schemas"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

// labelled returns the reviews of testdata/picks.txt, each with its hash as its id, and which were picked.
func labelled(t *testing.T) (reviews []schemas.Review, picked map[string]bool) {
	labels, err := os.ReadFile("testdata/picks.txt")
	testenv.Check(t, err)
	picked, wanted := map[string]bool{}, map[string]bool{}
	for line := range strings.Lines(string(labels)) {
		hash, label, _ := strings.Cut(strings.TrimSpace(line), " ")
		wanted[hash], picked[hash] = true, label == "first"
	}
	type line struct {
		Source, Text string
		Rating       any
		Helpful      int
	}
	for _, file := range []string{"burst.jsonl.gz", "reviews.jsonl.gz"} {
		for _, l := range testenv.JSONLines[line](t, filepath.Join(testenv.Data(t), "reviews", file)) {
			hash := fmt.Sprintf("%.6x", sha256.Sum256([]byte(l.Text)))
			if !wanted[hash] {
				continue
			}
			rating, err := strconv.ParseFloat(fmt.Sprint(l.Rating), 64)
			testenv.Check(t, err)
			r := schemas.Review{
				ID: hash, Text: l.Text, Rating: &rating, HelpfulVotes: l.Helpful,
				Time: schemas.Time{Precision: schemas.Undated},
			}
			if l.Source == "booking-boston" {
				r.RatingMax = 10
			}
			wanted[hash], reviews = false, append(reviews, r)
		}
	}
	return reviews, picked
}

func TestWhatAReaderWouldAnswerFirstIsAtTheTop(t *testing.T) {
	reviews, picked := labelled(t)
	bundle, err := infer.Builtin()
	testenv.Check(t, err)
	scorer, err := infer.New(infer.Config{}, bundle)
	testenv.Check(t, err)
	defer scorer.Close()
	results, err := scorer.Score(t.Context(), reviews...)
	testenv.Check(t, err)
	var rows []record.Row
	for _, result := range results {
		rows = append(rows, record.Row{
			Position: record.Position{Partition: record.Partition{Topic: "reviews"}}, Body: result.Text, Result: result,
		})
	}
	db, version := servers.Migrated(t)
	testenv.Check(t, db.InsertRows(t.Context(), version.ID, rows))
	insighttest.Judge(t, db)

	first, err := insight.New(db).AnswerFirst(t.Context(), insight.Filter{}, false, 0, 20)
	testenv.Check(t, err)
	found := 0
	for _, urgent := range first.Reviews {
		if picked[urgent.Review.ID] {
			found++
		}
	}
	if t.Logf("%d of the 10 picks are in the first 20 of %d", found, first.Total); found < 7 || first.Total != 200 {
		t.Fail()
	}
}
