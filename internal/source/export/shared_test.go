package export

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"opine/internal/source"
	"opine/internal/source/table"
	"opine/internal/testenv"
	"opine/schemas"
)

// checkMessage ends the test unless a topic's reader takes the row as it was meant.
func checkMessage(t *testing.T, row Row) {
	t.Helper()
	sent, err := json.Marshal(row.Review)
	testenv.Check(t, err)
	message, err := source.Parse(sent)
	received, _ := json.Marshal(message.Review)
	if err != nil || message.Unknown != nil || row.ID == "" || string(received) != string(sent) {
		t.Fatalf("line %d was sent as %s, and received as %s, %v, %v", row.Line, sent, received, message.Unknown, err)
	}
}

func TestEveryKindOfExportGivesTheSameThreeReviews(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Cases(t), "exports", "*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no exports: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			content, err := os.ReadFile(path)
			testenv.Check(t, err)
			rows := read(t, path, string(content), Options{})
			// A file in another encoding says which flag it needs, and its name is that flag's value.
			if errors.Is(rows[1].Err, table.ErrEncoding) {
				rows = read(t, path, string(content), Options{
					Table: table.Options{Encoding: strings.TrimSuffix(filepath.Base(path), ".csv")},
				})
			}
			var got []string
			for _, row := range rows {
				testenv.Check(t, errors.Join(append(row.Unknown, row.Err)...))
				checkMessage(t, row)
				if _, err := strconv.Atoi(row.ID); err == nil || row.Repeated {
					t.Errorf("the id is %q", row.ID)
				}
				text := strings.NewReplacer("&#34;", `"`, "<br />", "\n").Replace(row.Text)
				got = append(got, fmt.Sprint(*row.Rating, "/", row.Scale(), " ", row.Time.At.Format(time.DateOnly), " ",
					text))
			}
			want := []string{
				`4/5 2025-03-04 The battery is excellent, but the "quick" charger is slow.`,
				"2/5 2025-03-21 Friendly support.\nThe café voucher was useless.",
				"3/5 2025-04-01 Bought it in March.",
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAllRealReviewsAreReadWithNoFlag(t *testing.T) {
	path := filepath.Join(testenv.Data(t), "reviews", "reviews.jsonl.gz")
	file, err := os.Open(path)
	testenv.Check(t, err)
	defer file.Close()
	f, err := Open(t.Context(), path, file, Options{})
	testenv.Check(t, err)
	defer f.Close()

	ids, unknown := map[string]bool{}, 0
	for row, err := range f.Rows() {
		testenv.Check(t, errors.Join(err, row.Err))
		checkMessage(t, row)
		ids[row.ID], unknown = true, unknown+len(row.Unknown)
		var spelt struct {
			Source, Text string
			Rating, Date json.RawMessage
		}
		testenv.Check(t, json.Unmarshal([]byte(row.Spelling()), &spelt))
		want, _ := strconv.ParseFloat(strings.Trim(string(spelt.Rating), `"`), 64) // What is no number is unrated.
		if strings.HasPrefix(spelt.Source, "booking") {
			want /= 2
		}
		stars := 0.0
		if row.Rating != nil {
			stars = *row.Rating / row.Scale() * 5
		}
		if diff := stars - want; diff*diff > 1e-12 || row.Rating != nil && stars == 0 ||
			row.Text != spelt.Text && strings.TrimSpace(spelt.Text) != "" {
			t.Fatalf("line %d has %v stars and the text %q: %s", row.Line, stars, row.Text, row.Spelling())
		}
		if at := realDate(strings.Trim(string(spelt.Date), `"`)); !at.Equal(row.Time.At) ||
			at.IsZero() != (row.Time.Precision == schemas.Undated) {
			t.Fatalf("line %d has the time %v, want %v", row.Line, row.Time, at)
		}
	}
	if len(ids) != 49_141 || unknown != 9 {
		t.Errorf("read %d reviews, with %d unknown fields", len(ids), unknown)
	}
}

// realDate reads the dates of the public reviews by the layouts that their sources are known to use.
func realDate(spelt string) time.Time {
	if n, err := strconv.ParseInt(spelt, 10, 64); err == nil && n > 1e11 {
		return time.UnixMilli(n)
	} else if err == nil {
		return time.Unix(n, 0)
	}
	for _, layout := range []string{
		time.DateTime, time.DateOnly, "1/2/2006 15:04", "2-Jan-06", "January 2006", "Jan 2, 2006",
	} {
		if at, err := time.Parse(layout, spelt); err == nil {
			return at
		}
	}
	return time.Time{}
}
