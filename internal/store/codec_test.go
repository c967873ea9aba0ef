package store_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"opine/aggregate"
	"opine/internal/record"
	"opine/internal/store"
	"opine/internal/testenv"
	"opine/schemas"
)

func span(text string, start int) schemas.Span {
	return schemas.Span{Text: text, Start: start, End: start + len([]rune(text))}
}

func expect(t *testing.T, db *store.DB, query string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, testenv.Lines(t, db, query), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", query, diff)
	}
}

func readRow(t *testing.T, db *store.DB, version store.Version, id string) record.Row {
	t.Helper()
	rows, err := db.Rows(t.Context(), version, []record.ReviewKey{{Topic: "reviews", ID: id}})
	if err != nil || len(rows) != 1 {
		t.Fatalf("review %s has %d rows, %v", id, len(rows), err)
	}
	return rows[0]
}

func TestARowComesBackAsItWasWrittenAndShowsInTheViews(t *testing.T) {
	db, version := servers.Migrated(t)
	at := time.Date(2026, 3, 4, 10, 0, 0, 0, time.UTC)
	result := schemas.Result{
		Review: schemas.Review{
			ID: "full", Title: "😍 İYİ", Text: "😍 İYİ\nI came. No hot water. Add a timer.", Product: "p", Source: "s",
			Rating: new(7.0), RatingMax: 10, Time: schemas.Time{At: at, Precision: schemas.Instant},
			Attributes: map[string]string{"a": "b"}, AsOf: at.Add(time.Hour),
			Replied: new(true), RepliedAt: schemas.Time{At: at.Add(time.Minute), Precision: schemas.Instant},
			HelpfulVotes: 11, Link: "https://example.com/full",
		},
		Status: schemas.Scored, Language: "en", Model: version.Model,
		Sentences: []schemas.Sentence{
			schemas.NewSentence(0, 5, schemas.Finding{
				Phrase:     span("İYİ", 2),
				Kind:       schemas.Opinion,
				Sentiment:  schemas.Positive,
				Category:   "overall",
				Confidence: 0.6,
			}),
			schemas.NewSentence(6, 13),
			schemas.NewSentence(14, 27, schemas.Finding{
				Aspect:     schemas.Aspect{Span: span("hot water", 17), Name: "hot water"},
				Phrase:     span("No hot water", 14),
				Kind:       schemas.Fact,
				Sentiment:  schemas.Negative,
				Category:   "facilities",
				Confidence: 0.9,
			}),
			schemas.NewSentence(28, 40, schemas.Finding{
				Phrase:     span("Add a timer", 28),
				Kind:       schemas.Request,
				Sentiment:  schemas.Neutral,
				Category:   "features",
				Confidence: 0.7,
			}),
		},
	}
	full := record.Row{
		Position:   record.Position{Partition: record.Partition{Topic: "old", ID: 2}, Offset: 3, Watermark: 4},
		BackfillOf: "reviews", ReceivedAt: at.Add(2 * time.Hour), Columns: `{"c": 1}`, Body: "<b>I came.</b>",
		Result: result,
	}
	erased := full.Erasure()
	erased.Result.ID, erased.Result.Model = "erased", version.Model
	testenv.Check(t, db.InsertRows(t.Context(), version.ID, []record.Row{full, erased}))
	for _, want := range []record.Row{full, erased} {
		if diff := cmp.Diff(want, readRow(t, db, version, want.Result.ID), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("(-written +read):\n%s", diff)
		}
	}

	expect(t, db, "SELECT id, language, triplet_count FROM reviews", "full|en|1")
	expect(t, db, "SELECT replied, replied_at, helpful_votes, link FROM reviews",
		"true|2026-03-04 10:01:00.000|11|https://example.com/full")
	expect(t, db, `SELECT DISTINCT version, topic, review_id, product, source, stars, time, day, `+
		`language FROM findings`,
		version.ID+"|reviews|full|p|s|3.5|2026-03-04 10:00:00.000|2026-03-04|en")
	expect(t, db, "SELECT sentence, aspect, phrase, kind, sentiment, category, confidence FROM findings",
		"0||İYİ|opinion|positive|overall|0.6",
		"2|hot water|No hot water|fact|negative|facilities|0.9",
		"3||Add a timer|request|neutral|features|0.7")
	expect(t, db, "SELECT aspect_text, opinion_text, kind, category FROM triplets",
		"hot water|No hot water|fact|facilities")
	expect(t, db, "SELECT opinion_text, kind, category FROM overall_opinions", "Add a timer|request|features",
		"İYİ|opinion|overall")
	expect(t, db, "SELECT findings.lower_phrase[1] = lowerUTF8('İYİ') FROM current_rows", "1")
}

// The released sample in e2e/testdata has no overall opinion, and no worker that is still running.
func TestRowsOfTheFirstReleaseReadAsOpinionsWheneverTheyWereWritten(t *testing.T) {
	db, _ := servers.Database(t)
	_, err := db.MigrateTo(t.Context(), "006_rollup_states.sql")
	testenv.Check(t, err)
	version, err := db.RegisterFirst(t.Context(), store.Version{Bundle: "stand-in"}, nil)
	testenv.Check(t, err)
	insertAsReleased := func(id string) {
		testenv.Check(t, db.Exec(t.Context(), `INSERT INTO review_rows (
			version, topic, kafka_topic, id, status, rating_max, text, sentences.start, sentences.end,
			triplets.sentence, triplets.aspect, triplets.aspect_start, triplets.aspect_end,
			triplets.opinion_start, triplets.opinion_end, triplets.sentiment, triplets.confidence,
			overall.sentence, overall.opinion_start, overall.opinion_end, overall.sentiment, overall.confidence,
			counts.aspect, counts.sentiment, counts.mentions
		) VALUES (
			?, 'reviews', 'reviews', ?, 'scored', 5, 'Great. Bad fans.', [0, 7], [6, 16],
			[1], ['fan'], [11], [15], [7], [10], ['negative'], [0.9],
			[0], [0], [5], ['positive'], [0.6],
			['fan'], ['negative'], [1])`, version.ID, id))
	}
	// Large parts keep each column in a file of its own, and small ones keep all in one.
	testenv.Check(t, db.Exec(t.Context(), "SYSTEM STOP MERGES review_rows"))
	insertAsReleased("small part")
	testenv.Check(t, db.Exec(t.Context(), "ALTER TABLE review_rows MODIFY SETTING min_bytes_for_wide_part = 0"))
	insertAsReleased("large part")
	_, err = db.Migrate(t.Context())
	testenv.Check(t, err)
	insertAsReleased("after migrating")

	want := []schemas.Sentence{
		schemas.NewSentence(0, 6, schemas.Finding{
			Phrase: span("Great", 0), Kind: schemas.Opinion, Sentiment: schemas.Positive, Confidence: 0.6,
		}),
		schemas.NewSentence(7, 16, schemas.Finding{
			Aspect: schemas.Aspect{Span: span("fans", 11), Name: "fan"}, Phrase: span("Bad", 7),
			Kind: schemas.Opinion, Sentiment: schemas.Negative, Confidence: 0.9,
		}),
	}
	for _, stage := range []string{"as written", "merged"} {
		if stage == "merged" {
			testenv.Check(t, db.Exec(t.Context(), "SYSTEM START MERGES review_rows"))
			testenv.Check(t, db.Exec(t.Context(), "OPTIMIZE TABLE review_rows FINAL"))
		}
		for _, id := range []string{"small part", "large part", "after migrating"} {
			if diff := cmp.Diff(want, readRow(t, db, version, id).Result.Sentences); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", id, stage, diff)
			}
		}
		expect(t, db, "SELECT aspect, phrase, kind, category, language, count() FROM findings GROUP BY ALL",
			"fan|Bad|opinion|||3", "|Great|opinion|||3")
		expect(t, db, "SELECT count() FROM findings", "6")
		expect(t, db, "SELECT DISTINCT triplets.opinion, overall.opinion FROM current_rows", "['bad']|['great']")
		testenv.Check(t, aggregate.New(db).Refresh(t.Context()))
		expect(t, db,
			"SELECT sum(praising), sum(complaining), sum(sentence_count - sentences_with_triplet) FROM counted_figures",
			"3|3|3")
	}
}
