package problems

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/zap"

	"opine/infer"
	"opine/internal/alerts"
	"opine/internal/insight"
	"opine/internal/insight/catalogue"
	"opine/internal/insight/insighttest"
	"opine/internal/store"
	"opine/internal/testenv"
	"opine/schemas"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

var (
	keyCards = []string{
		"My key card stopped working.", "The room key would not open the door.", "Keycard kept deactivating.",
		"Had to get the key reprogrammed three times.", "Our key cards failed twice.",
		"The door would not unlock with the card.", "We were locked out because the key didn't work.",
		"Room keys never worked.", "The keycard was demagnetised every day.", "Card key did not work on our door.",
		"Had to go to reception for a new key card again.", "The electronic key failed.", "Faulty key cards.",
		"The door lock rejected our keys.", "Neither of our key cards opened the room.",
		"Key stopped working on day two.",
	}
	// logouts are worded in two ways that the vectors keep apart.
	logouts = []string{
		"The app keeps logging me out.", "I am logged out every single day.", "Got logged out three times today.",
		"Randomly signed out again.", "Have to log in again every time I open it.", "Keeps asking me to sign in again.",
		"I have to re-enter my password every time.", "It never remembers my login.",
	}
	parcels = []string{
		"My order never arrived.", "The parcel never came.", "I never received my order.",
		"The package has not arrived.", "My order was never delivered.", "I still have not received the parcel.",
	}
	refunds = []string{
		"There is still no refund.", "I have not received my refund.", "The refund never came.",
		"I am still waiting for my refund.",
	}
	fans  = []string{"The fan is loud.", "Noisy fan.", "The fan is very noisy."}
	rooms = []string{"The room was small.", "Tiny room."}
)

var builtin = sync.OnceValues(infer.Builtin)

// world is a database whose version has the built-in bundle's vectors.
type world struct {
	t       testing.TB
	db      *store.DB
	version store.Version
	step    *Step
}

func newWorld(t testing.TB) *world {
	db, version := servers.Migrated(t)
	bundle, err := builtin()
	testenv.Check(t, err)
	version.Bundle = bundle.ID()
	w := &world{t: t, db: db, version: version}
	w.step = w.newStep()
	return w
}

func (w *world) newStep() *Step {
	step := NewStep(w.db)
	w.t.Cleanup(step.Close)
	return step
}

// scored returns a review for each text, with the built-in model's findings. Their ids are a prefix and a number.
func scored(t testing.TB, prefix string, texts ...string) (reviews []insighttest.Review) {
	bundle, err := builtin()
	testenv.Check(t, err)
	scorer, err := infer.New(infer.Config{}, bundle)
	testenv.Check(t, err)
	defer scorer.Close()
	var unscored []schemas.Review
	for _, text := range texts {
		unscored = append(unscored, schemas.Review{Text: text})
	}
	results, err := scorer.Score(t.Context(), unscored...)
	testenv.Check(t, err)
	for i, r := range results {
		reviews = append(reviews, insighttest.Review{ID: fmt.Sprint(prefix, i), Says: r.Text, Sentences: r.Sentences})
	}
	return reviews
}

// store stores reviews, groups them, and brings the figures up to date.
func (w *world) store(reviews ...insighttest.Review) {
	w.t.Helper()
	insighttest.Store(w.t, w.db, w.version.ID, reviews...)
	w.finish(w.step)
}

func (w *world) finish(step *Step) {
	w.t.Helper()
	for more := true; more; {
		var err error
		more, err = step.Do(w.t.Context(), w.version)
		testenv.Check(w.t, err)
	}
	insighttest.Count(w.t, w.db, w.version.ID)
}

// problemOf returns the problem that most of the reviews with a prefix are in, and how many those are.
func (w *world) problemOf(prefix string) (_ *catalogue.Problem, reviews int) {
	w.t.Helper()
	var id string
	var count uint64
	testenv.Check(w.t, w.db.QueryRow(w.t.Context(), "SELECT problem_id, count() AS n FROM problem_reviews "+
		"WHERE startsWith(review_id, ?) GROUP BY problem_id ORDER BY n DESC LIMIT 1", prefix).Scan(&id, &count))
	return w.catalogue().Find(id), int(count)
}

func (w *world) catalogue() catalogue.Catalogue {
	c, err := catalogue.Load(w.t.Context(), w.db, w.version.ID)
	testenv.Check(w.t, err)
	return c
}

func (w *world) edit(o catalogue.Operation) {
	_, err := catalogue.Apply(w.t.Context(), w.db, w.version.ID, "", o)
	testenv.Check(w.t, err)
}

func daysAgo(days int) string { return time.Now().UTC().AddDate(0, 0, -days).Format(time.DateOnly) }

func TestAPlantedProblemInVariedWordingIsOneProblemAndRaisesOneAlert(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var texts []string
	for _, review := range testenv.SampleReviews(t)[:100] {
		texts = append(texts, review.Text)
	}
	// The same hundred reviews come in each of five weeks.
	var steady []insighttest.Review
	for i, review := range slices.Repeat(scored(t, "", texts...), 5) {
		review.ID, review.Day, review.Stars = fmt.Sprint("steady", i), daysAgo(i/100*7+i%7), float64(4+i%2)
		review.Product = []string{"Harbour Inn", "Hill Inn", "Park Inn"}[i%3]
		steady = append(steady, review)
	}
	w.store(steady...)
	// The planted ones arrive a few at a time.
	planted := slices.Concat(scored(t, "key", keyCards...), scored(t, "key again", keyCards...))
	rand.New(
		rand.NewPCG(1, 1),
	).Shuffle(
		len(planted),
		func(i, j int) { planted[i], planted[j] = planted[j], planted[i] },
	)
	for i := range planted {
		planted[i].Day, planted[i].Stars, planted[i].Product = daysAgo(i%5), 2, "Hill Inn"
	}
	for some := range slices.Chunk(planted, 11) {
		w.store(some...)
	}

	problem, reviews := w.problemOf("key")
	if reviews < len(planted)*2/3 || !strings.Contains(problem.Name, "key") {
		t.Errorf("%d of %d planted reviews are in %q", reviews, len(planted), problem.Name)
	}
	p, err := insight.New(w.db).Priorities(t.Context(), insight.Filter{}, insight.Listing{Limit: 10})
	testenv.Check(t, err)
	first := p.Problems[0]
	if first.ID != problem.ID || int(first.Reviews) != reviews || first.Trend != insight.Rising ||
		len(first.Quotes) != 3 ||
		first.Worst == nil ||
		first.Worst.Name != "Hill Inn" ||
		first.Cost == nil ||
		first.Cost.PerReview.Stars > -2 {
		t.Errorf("first to fix is %+v", first)
	}

	posts := make(chan string, 10)
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var alert struct{ Text string }
		_ = json.NewDecoder(r.Body).Decode(&alert) // The text is then empty.
		posts <- alert.Text
	}))
	defer hook.Close()
	address, err := url.Parse(hook.URL)
	testenv.Check(t, err)
	watcher := alerts.New(
		alerts.Config{Webhook: address, Dashboard: address, By: insight.ByProblem},
		w.db,
		zap.NewNop(),
	)
	for range 2 {
		_, err := watcher.Check(t.Context())
		testenv.Check(t, err)
	}
	if len(posts) != 1 || !strings.Contains(<-posts, problem.Name) {
		t.Errorf("there is not one alert about %q, with %d more", problem.Name, len(posts))
	}

	planted = slices.Repeat(scored(t, "", logouts...), 5)
	for i := range planted {
		planted[i].ID, planted[i].Day, planted[i].Product = fmt.Sprint("logout", i), daysAgo(i%5), "Park Inn"
	}
	w.store(planted...)
	if posted, err := watcher.Check(t.Context()); posted != 1 || err != nil {
		t.Errorf("being logged out raised %d alerts: %v", posted, err)
	}
}

func TestGroupingHoldsWithTwoProcessesKillsAndRedeliveries(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	reviews := slices.Concat(
		scored(t, "parcel", parcels...),
		scored(t, "refund", refunds...),
		scored(t, "fan", fans...),
	)
	rng := rand.New(rand.NewPCG(2, 2))
	rng.Shuffle(len(reviews), func(i, j int) { reviews[i], reviews[j] = reviews[j], reviews[i] })
	for some := range slices.Chunk(reviews, 4) {
		insighttest.Store(t, w.db, w.version.ID, some...)
		// Both are stopped at some point of their work, and neither waits for the other's lease.
		var running sync.WaitGroup
		for _, step := range []*Step{w.step, w.newStep()} {
			ctx, kill := context.WithTimeout(t.Context(), time.Duration(rng.IntN(600))*time.Millisecond)
			running.Go(func() {
				defer kill()
				_, _ = step.Do(ctx, w.version) // It may fail in any way.
			})
		}
		running.Wait()
		testenv.Check(t, w.db.Exec(t.Context(), "TRUNCATE TABLE problem_leases"))
	}
	w.finish(w.step)
	for prefix, want := range map[string]int{"parcel": len(parcels), "refund": len(refunds), "fan": len(fans)} {
		if p, got := w.problemOf(prefix); got != want {
			t.Errorf("%q has %d of the %d reviews about a %s", p.Name, got, want, prefix)
		}
	}

	const all = "SELECT concat(id, name, toString(findings)) FROM problem_list"
	before := testenv.Lines(t, w.db, all)
	w.store(reviews...)
	testenv.Check(t, w.db.Exec(t.Context(), "TRUNCATE TABLE follower_places"))
	w.finish(w.step)
	if diff := cmp.Diff(before, testenv.Lines(t, w.db, all)); diff != "" {
		t.Errorf("the same reviews again changed the problems:\n%s", diff)
	}
}

func TestCountsAreProvisionalUntilAllReviewsAreGroupedAndCounted(t *testing.T) {
	w := newWorld(t)
	expect := func(provisional bool, reviews int) {
		t.Helper()
		p, err := insight.New(w.db).Priorities(t.Context(), insight.Filter{}, insight.Listing{Limit: 1})
		testenv.Check(t, err)
		if got := p.Problems[0].Reviews; p.Provisional != provisional || got != uint64(reviews) {
			t.Errorf("got %v with %d reviews, want %v with %d", p.Provisional, got, provisional, reviews)
		}
	}
	texts := slices.Repeat(parcels[:1], 3)
	w.store(scored(t, "first", texts...)...)
	expect(false, 3)
	insighttest.Store(t, w.db, w.version.ID, scored(t, "later", texts...)...)
	expect(true, 3)
	_, err := w.step.Do(t.Context(), w.version)
	testenv.Check(t, err)
	expect(true, 3)
	w.finish(w.step)
	expect(false, 6)
}

func TestAProblemIsNamedAnewWhenItsReviewChanges(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.store(slices.Concat(scored(t, "fan", fans...), scored(t, "zip", "The zip broke."))...)
	before, _ := w.problemOf("fan")
	for _, id := range testenv.Lines(t, w.db, "SELECT review_id FROM problem_labels FINAL") {
		w.store(insighttest.Review{ID: id, Says: "Good."})
	}
	after, reviews := w.problemOf("fan")
	if after.ID != before.ID || after.Name == before.Name || !strings.Contains(after.Name, "fan") || reviews != 2 {
		t.Errorf("%q became %q, with %d reviews", before.Name, after.Name, reviews)
	}
	if left := w.catalogue().Problems; len(left) != 1 {
		t.Errorf("%d problems are left, though no review has the zip", len(left))
	}
}

func TestReviewsThatGoAndComeBackHaveTheirProblemsAndNamesAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	reviews := slices.Concat(scored(t, "fan", fans...), scored(t, "zip", "The zip broke."))
	w.store(reviews...)
	for _, r := range reviews {
		insighttest.Store(t, w.db, w.version.ID, insighttest.Review{ID: r.ID, Says: "Good."})
	}
	w.finish(w.step)
	w.store(reviews...)
	for prefix, want := range map[string]int{"fan": len(fans), "zip": 1} {
		if p, got := w.problemOf(prefix); got != want || !strings.Contains(p.Name, prefix) {
			t.Errorf("%+v has %d of the %d reviews about a %s", p, got, want, prefix)
		}
	}
}

func TestNamesMergesAndLinksCarryOverToAnotherVersionAndBack(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	reviews := slices.Concat(scored(t, "parcel", parcels...), scored(t, "refund", refunds...),
		scored(t, "fan", fans...), scored(t, "room", rooms...))
	w.store(reviews...)
	first, ids := w.version, map[string]string{}
	for _, prefix := range []string{"parcel", "refund", "fan", "room"} {
		p, _ := w.problemOf(prefix)
		ids[prefix] = p.ID
	}
	w.edit(catalogue.Operation{Action: "rename", Problem: ids["parcel"], Name: "Lost orders"})
	w.edit(catalogue.Operation{Action: "merge", Problem: ids["refund"], Into: ids["parcel"]})
	w.edit(catalogue.Operation{Action: "hide", Problem: ids["room"]})

	// Another model cuts other phrases, and has other categories.
	for _, review := range reviews {
		for i, s := range review.Sentences {
			findings := s.Findings()
			for j := range findings {
				findings[j].Category = "other"
				findings[j].Phrase = schemas.Span{Text: review.Says, End: len(review.Says)}
			}
			review.Sentences[i] = schemas.NewSentence(s.Start, s.End, findings...)
		}
	}
	w.version.ID = insighttest.Promote(t, w.db)
	w.store(reviews...)
	c := w.catalogue()
	lost, count := w.problemOf("")
	if lost.Name != "Lost orders" || count != len(parcels)+len(refunds) || lost.ID == ids["parcel"] ||
		c.Find(ids["refund"]).ID != lost.ID || !c.Find(ids["room"]).Hidden || c.Find(ids["fan"]).Hidden {
		t.Errorf("in the new version, %+v has %d reviews", lost, count)
	}

	fan := c.Find(ids["fan"])
	w.edit(catalogue.Operation{Action: "rename", Problem: fan.ID, Name: "Fan noise"})
	_, err := w.db.Append(t.Context(), func(h store.History) (*store.Entry, error) {
		if h.Active().ID == first.ID {
			return nil, nil
		}
		return &store.Entry{Action: store.Rollback, Version: h.Find(first.ID).Version}, nil
	})
	testenv.Check(t, err)
	w.version = first
	w.finish(w.step)
	if back := w.catalogue().Find(fan.ID); back == nil || back.ID != ids["fan"] || back.Name != "Fan noise" {
		t.Errorf("after the rollback, the fan is %+v", back)
	}
}
