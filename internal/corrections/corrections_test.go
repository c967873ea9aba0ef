package corrections

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/google/uuid"

	"opine/internal/answers"
	"opine/internal/edits"
	"opine/internal/insight"
	"opine/internal/insight/insighttest"
	"opine/internal/ops"
	"opine/internal/record"
	"opine/internal/store"
	"opine/internal/suspects"
	"opine/internal/testenv"
	"opine/schemas"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

type world struct {
	t       *testing.T
	db      *store.DB
	version store.Version
}

func newWorld(t *testing.T, reviews ...insighttest.Review) *world {
	db, version := servers.Migrated(t)
	w := &world{t, db, version}
	w.store(reviews...)
	return w
}

func (w *world) store(reviews ...insighttest.Review) {
	time.Sleep(time.Millisecond) // The later of two states of a review is told by its time.
	insighttest.Store(w.t, w.db, w.version.ID, reviews...)
}

// at returns where some words stand in a sentence.
func at(sentence, words string) insight.Range {
	before, _, _ := strings.Cut(sentence, words)
	return insight.Range{Start: len([]rune(before)), End: len([]rune(before + words))}
}

func (w *world) try(id, sentence, action string, p SentenceFinding) (uuid.UUID, error) {
	return Correct(w.t.Context(), w.db, Correction{"reviews", id, hashOf(sentence), action, p}, "kim")
}

func (w *world) correct(id, sentence, action string, p SentenceFinding) uuid.UUID {
	w.t.Helper()
	edit, err := w.try(id, sentence, action, p)
	testenv.Check(w.t, err)
	return edit
}

func (w *world) undo(edit uuid.UUID) {
	w.t.Helper()
	_, err := edits.Undo(w.t.Context(), w.db, edit, "kim")
	testenv.Check(w.t, err)
}

// expect finishes the upkeep, and compares the view of findings, and the figures' count of complaints.
func (w *world) expect(want ...string) {
	w.t.Helper()
	testenv.Check(w.t, errors.Join(Apply(w.t.Context(), w.db), Apply(w.t.Context(), w.db)))
	insighttest.Count(w.t, w.db, w.version.ID)
	got := testenv.Lines(w.t, w.db, "SELECT review_id, aspect, phrase, kind, sentiment, category FROM findings")
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		w.t.Fatalf("(-want +got):\n%s", diff)
	}
	counted := testenv.Lines(
		w.t,
		w.db,
		"SELECT (SELECT sum(mentions) FROM aspect_daily WHERE sentiment = 'negative') = "+
			"(SELECT count() FROM triplets WHERE sentiment = 'negative')",
	)
	if counted[0] != "1" {
		w.t.Error("the figures differ from the findings")
	}
}

const (
	zip    = "Bad zip."
	parcel = "Café 😀 parcels never came."
)

var (
	onZip = SentenceFinding{Aspect: at(zip, "zip"), Phrase: at(zip, "Bad")}
	late  = SentenceFinding{
		Aspect: at(parcel, "arcel"), Phrase: at(parcel, "ver ca"),
		Kind: schemas.Fact, Sentiment: schemas.Negative, Category: "delivery",
	}
)

func named(p SentenceFinding, kind schemas.Kind, sentiment schemas.Sentiment, category string) SentenceFinding {
	p.Kind, p.Sentiment, p.Category = kind, sentiment, category
	return p
}

func TestEachCorrectionChangesOneReviewAndIsUndoneAlone(t *testing.T) {
	w := newWorld(t, insighttest.Review{ID: "a", Says: zip + " " + parcel}, insighttest.Review{ID: "b", Says: zip})
	const other, added = "b|zip|Bad|opinion|negative|", "a|parcel|never came|fact|negative|delivery"
	adding := w.correct("a", parcel, add, late)
	w.correct("a", parcel, confirm, SentenceFinding{})
	praise := w.correct("a", zip, change, named(onZip, "", schemas.Positive, ""))
	w.correct("a", zip, change, named(onZip, "", "", "quality"))
	w.expect(added, "a|zip|Bad|opinion|positive|quality", other)

	w.undo(praise)
	w.expect(added, "a|zip|Bad|opinion|negative|quality", other)
	w.correct("a", zip, change, named(onZip, schemas.Request, "", ""))
	w.expect(added, "a|zip|Bad|request|neutral|quality", other)
	removing := w.correct("a", zip, remove, onZip)
	w.undo(adding)
	w.expect(other)
	w.undo(removing)
	w.undo(w.correct("b", zip, remove, onZip))
	w.expect("a|zip|Bad|request|neutral|quality", other)

	rows, err := w.db.Rows(t.Context(), w.version, []record.ReviewKey{{Topic: "reviews", ID: "a"}})
	if err != nil || rows[0].Result.Sentences[0].Triplets[0].Sentiment != schemas.Negative {
		t.Errorf("the model's own findings are now %+v, %v", rows, err)
	}
}

func TestACorrectionFollowsItsSentenceUntilThatIsRewrittenOrErased(t *testing.T) {
	w := newWorld(t, insighttest.Review{ID: "a", Says: parcel}, insighttest.Review{ID: "b", Says: zip})
	w.correct("a", parcel, add, late)
	w.correct("b", zip, remove, onZip)
	const added = "a|parcel|never came|fact|negative|delivery"
	w.expect(added)

	w.version.ID = insighttest.Promote(t, w.db)
	w.store(insighttest.Review{ID: "a", Says: "Good box. " + parcel}, insighttest.Review{ID: "b", Says: "Bad zips."})
	const rewritten = "b|zips|Bad|opinion|negative|"
	w.expect("a|box|Good|opinion|positive|", added, rewritten)
	labels, err := ReadLabels(t.Context(), w.db)
	testenv.Check(t, err)
	if len(labels.Reviews) != 1 || labels.Reviews[0].Text != parcel ||
		labels.Reviews[0].Sentences[0].Triplets[0].Opinion != (schemas.Span{Text: "never came", Start: 15, End: 25}) {
		t.Errorf("the labels are %+v", labels.Reviews)
	}
	if m := labels.Mark(); m.Checked != 1 || m.Changed != 1 || m.Complaints.Labelled != 1 || m.Complaints.Found != 0 {
		t.Errorf("the model is marked %+v", m)
	}

	w.correct("a", parcel, confirm, SentenceFinding{}) // It is the log's last entry.
	_, err = ops.Eraser{
		DB:       w.db,
		Active:   w.version,
		Patience: time.Minute,
	}.Erase(
		t.Context(),
		"reviews",
		[]string{"a"},
		false,
	)
	testenv.Check(t, err)
	left := testenv.Lines(t, w.db, "SELECT (SELECT count() FROM edit_log WHERE detail LIKE '%parcel%'), "+
		"(SELECT count() FROM sentence_corrections WHERE id = 'a')")
	if left[0] != "0|0" {
		t.Errorf("erasing left %s", left)
	}
	w.correct("b", "Bad zips.", remove, SentenceFinding{Aspect: at("Bad zips.", "zips"), Phrase: onZip.Phrase})
	w.expect()
}

func TestACorrectionKeepsTheNamesOfAspectsAndNamesANewOneInTheReviewsLanguage(t *testing.T) {
	const says = "Top camere, great service, top pizze." // By itself it is taken for English.
	rooms := at(says, "camere")
	scored := schemas.NewSentence(0, len(says))
	scored.Add(schemas.Finding{
		Aspect: schemas.Aspect{Span: schemas.Span{Text: "camere", Start: rooms.Start, End: rooms.End}, Name: "camera"},
		Phrase: schemas.Span{Text: "Top", End: 3}, Kind: schemas.Opinion, Sentiment: schemas.Positive, Confidence: 1,
	})
	w := newWorld(t, insighttest.Review{ID: "a", Says: says, Language: "it", Sentences: []schemas.Sentence{scored}})
	const kept = "a|camera|Top|opinion|positive|"
	confirming := w.correct("a", says, confirm, SentenceFinding{})
	w.expect(kept)
	w.correct("a", says, add,
		SentenceFinding{Aspect: at(says, "pizze"), Phrase: at(says, "top"), Sentiment: schemas.Positive})
	w.undo(confirming)
	w.expect(kept, "a|pizza|top|opinion|positive|")

	labels, err := ReadLabels(t.Context(), w.db)
	testenv.Check(t, err)
	if got := labels.Reviews[0].Sentences[0].Triplets; got[0].Aspect.Name != "camera" || got[1].Aspect.Name != "pizza" {
		t.Errorf("the labels are %+v", got)
	}
}

// move stores a review under another id, and leaves a marker, as a worker does for a file that comes with --source.
func (w *world) move(from string, to insighttest.Review) {
	marker := record.ReviewKey{Topic: "reviews", ID: from}.EmptyRow().DeleteOf(from)
	marker.Watermark = time.Now().Add(time.Second).UnixMilli()
	marker.History = &record.History{Rank: marker.Watermark, MovedTo: to.ID}
	testenv.Check(w.t, w.db.InsertRows(w.t.Context(), w.version.ID, []record.Row{marker}))
	w.store(to)
}

func TestEditsCountInTheirOrderUnderAReviewsNewIDUntilItIsErased(t *testing.T) {
	ctx := t.Context()
	w := newWorld(t, insighttest.Review{ID: "a", Says: zip}, insighttest.Review{ID: "b", Says: "Bad lid."})
	w.correct("a", zip, change, named(onZip, "", schemas.Positive, "price"))
	_, handleErr := answers.Handle(ctx, w.db, answers.Handling{Topic: "reviews", ID: "a", Handled: true}, "")
	exclusion, err := suspects.Exclude(ctx, w.db, suspects.Exclusion{Topic: "reviews", ID: "b", Excluded: true}, "")
	testenv.Check(t, errors.Join(err, handleErr, Apply(ctx, w.db)))

	w.move("a", insighttest.Review{ID: "a2", Says: zip})
	w.move("b", insighttest.Review{ID: "b2", Says: "Bad lid."})
	w.correct("a2", zip, change, named(onZip, "", "", "quality")) // The upkeep has yet to move the first.
	insighttest.Finish(t, w.version, edits.NewMover(w.db).Step, suspects.NewTrust(w.db).Step)
	w.expect("a2|zip|Bad|opinion|positive|quality")
	got := testenv.Lines(t, w.db, "SELECT review_id FROM standing_edits WHERE area = 'answers' UNION ALL "+
		"SELECT id FROM sentence_corrections FINAL WHERE NOT undone")
	if !slices.Equal(got, []string{"a2", "a2"}) {
		t.Errorf("the handled and the corrected review are %q", got)
	}

	w.undo(exclusion.ID)
	insighttest.Finish(t, w.version, suspects.NewTrust(w.db).Step)
	_, err = ops.Eraser{DB: w.db, Active: w.version, Patience: time.Minute}.Erase(ctx, "reviews", []string{"a2"}, false)
	testenv.Check(t, err)
	w.expect("b2|lid|Bad|opinion|negative|")
	if left := testenv.Lines(t, w.db, "SELECT area FROM edit_log WHERE area IN ('corrections', 'answers') "+
		"UNION ALL SELECT id FROM sentence_corrections"); len(left) > 0 {
		t.Errorf("erasing left %q", left)
	}
}

func TestACorrectionThatDoesNotFitIsRefused(t *testing.T) {
	long := strings.Repeat("very ", 20) + "odd."
	w := newWorld(t, insighttest.Review{ID: "a", Says: zip + " " + long})
	complaint := func(phrase insight.Range) SentenceFinding {
		return SentenceFinding{Phrase: phrase, Sentiment: schemas.Negative}
	}
	for name, c := range map[string]struct {
		id, sentence, action string
		point                SentenceFinding
		want                 error
	}{
		"no review":         {"b", zip, confirm, SentenceFinding{}, edits.ErrConflict},
		"no sentence":       {"a", parcel, confirm, SentenceFinding{}, edits.ErrConflict},
		"no finding":        {"a", zip, remove, SentenceFinding{Phrase: onZip.Phrase}, edits.ErrConflict},
		"no category":       {"a", zip, change, named(onZip, "", "", "zips"), edits.ErrInvalid},
		"no words":          {"a", zip, add, complaint(insight.Range{Start: 3, End: 4}), edits.ErrInvalid},
		"past the end":      {"a", zip, add, complaint(insight.Range{Start: 50, End: 60}), edits.ErrInvalid},
		"no sentiment":      {"a", zip, add, SentenceFinding{Phrase: onZip.Aspect}, edits.ErrInvalid},
		"too many words":    {"a", long, add, complaint(insight.Range{End: 17*5 - 1}), edits.ErrInvalid},
		"as many as may be": {"a", long, add, complaint(insight.Range{Start: -3, End: 16*5 - 1}), nil},
	} {
		if _, err := w.try(c.id, c.sentence, c.action, c.point); !errors.Is(err, c.want) {
			t.Errorf("%s: %v, want %v", name, err, c.want)
		}
	}
}

func TestTheQueueOffersEachKindOfDoubtUntilItIsChecked(t *testing.T) {
	w := newWorld(t,
		insighttest.Review{ID: "missed", Says: parcel, Stars: 1},
		insighttest.Review{ID: "unlikely", Says: "Good box. " + zip, Stars: 5},
		insighttest.Review{ID: "unsure", Says: "Good box. Poor lid."},
		insighttest.Review{ID: "angry", Says: zip, Stars: 1},
		insighttest.Review{ID: "happy", Says: "Good box.", Stars: 5},
		insighttest.Review{ID: "mute", Stars: 1, Status: schemas.Empty})
	expect := func(want ...string) {
		t.Helper()
		queue, err := Queue(t.Context(), w.db, 10)
		testenv.Check(t, err)
		var got []string
		for _, d := range queue {
			for _, s := range d.Review.Sentences {
				if slices.Contains(d.Sentences, s.Hash) && d.Reason == d.Review.ID {
					got = append(got, d.Reason+": "+s.Text)
				}
			}
		}
		if diff := cmp.Diff(want, got); diff != "" || len(queue) != len(want) {
			t.Errorf("of %d (-want +got):\n%s", len(queue), diff)
		}
	}
	expect("missed: "+parcel, "unlikely: "+zip, "unsure: Poor lid.")
	w.correct("unlikely", zip, confirm, SentenceFinding{})
	expect("missed: "+parcel, "unsure: Poor lid.")
}
