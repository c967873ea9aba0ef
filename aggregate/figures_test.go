package aggregate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"opine/internal/record"
	"opine/internal/store"
	"opine/internal/testenv"
	"opine/schemas"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

// shop stores reviews, and keeps its own account of what they add up to.
type shop struct {
	*testing.T
	Figures
	version store.Version
	// sent has every row so far, and current the winner of each review that is not deleted.
	sent     []record.Row
	current  map[string]record.Row
	excluded map[string]bool
	// fixed has the ids of the reviews whose sentence "Bad fan." is corrected to praise of the lid.
	fixed map[string]bool
	zone  *time.Location
	edits uint64
}

func newShop(t *testing.T) *shop {
	db, version := servers.Migrated(t)
	return &shop{
		T: t, Figures: Figures{db: db, passSize: 25}, version: version, zone: time.UTC,
		current: map[string]record.Row{}, excluded: map[string]bool{}, fixed: map[string]bool{},
	}
}

// review returns a new state of one. Each sentence is like "Bad fan.", and an hour below 0 leaves it undated.
func (s *shop) review(id, product string, hour int, sentences ...string) record.Row {
	r := schemas.Result{Status: schemas.Scored, Review: schemas.Review{
		ID: id, Product: product, Text: strings.Join(sentences, " "), Time: schemas.Time{Precision: schemas.Undated},
	}}
	if hour >= 0 {
		r.Time = schemas.Time{At: time.Date(2025, 1, 30, hour, 0, 0, 0, time.UTC), Precision: schemas.Instant}
	}
	start := 0
	for _, text := range sentences {
		word, aspect, _ := strings.Cut(strings.TrimSuffix(text, "."), " ")
		at := start + len(word) + 1
		r.Sentences = append(r.Sentences, schemas.NewSentence(start, start+len(text), schemas.Finding{
			Aspect: schemas.Aspect{Span: schemas.Span{Start: at, End: at + len(aspect)}, Name: aspect},
			Phrase: schemas.Span{Text: word, Start: start, End: at - 1}, Kind: schemas.Opinion, Confidence: 0.9,
			Sentiment: map[string]schemas.Sentiment{"Bad": schemas.Negative, "Good": schemas.Positive}[word],
		}))
		start += len(text) + 1
	}
	row := record.Row{Result: r, Body: r.Text, ReceivedAt: time.Unix(1, 0)}
	row.Partition.Topic, row.Offset, row.Watermark = "reviews", int64(len(s.sent)), 1
	s.sent, s.current[id] = append(s.sent, row), row
	return row
}

func (s *shop) deletion(id string) record.Row {
	row := s.review(id, "", -1)
	row.Result.Deleted = true
	s.sent[len(s.sent)-1] = row
	delete(s.current, id)
	return row
}

func (s *shop) store(rows ...record.Row) {
	testenv.Check(s, s.db.InsertRows(s.Context(), s.version.ID, rows))
}

func (s *shop) exclude(id string, excluded bool) {
	s.edits, s.excluded[id] = s.edits+1, excluded
	testenv.Check(s, s.db.Insert(s.Context(), "INSERT INTO review_trust (topic, id, excluded, sequence)",
		[][]any{{"reviews", id, excluded, s.edits}}))
}

func (s *shop) correct(id string, fixed bool) {
	s.edits, s.fixed[id] = s.edits+1, fixed
	testenv.Check(s, s.db.Exec(s.Context(), "INSERT INTO sentence_corrections VALUES ('reviews', ?, ?, ?, ?, "+
		"['lid'], [4], [7], ['bad'], [0], [3], ['opinion'], ['positive'], [''], [1])",
		id, fmt.Sprintf("%x", sha256.Sum256([]byte("Bad fan."))), s.edits, !fixed))
}

func (s *shop) refresh() { testenv.Check(s, s.Refresh(s.Context())) }

// account returns a line for each review that counts, as figuresOf spells them.
func (s *shop) account() (lines []string) {
	for id, row := range s.current {
		if s.excluded[id] {
			continue
		}
		day, said, mentions := "NULL", map[string]bool{}, ""
		if row.Result.Time.Precision != schemas.Undated {
			day = row.Result.Time.At.In(s.zone).Format(time.DateOnly)
		}
		for _, sentence := range row.Result.Sentences {
			aspect, sentiment := sentence.Triplets[0].Aspect.Name, sentence.Triplets[0].Sentiment
			if s.fixed[id] && aspect == "fan" && sentiment == schemas.Negative {
				aspect, sentiment = "lid", schemas.Positive
			}
			mentions += aspect + " " + string(sentiment) + ","
			said[aspect] = true
		}
		lines = append(lines, fmt.Sprintf("%s|%s|%s|%s|%d", id, day, row.Result.Product, mentions, len(said)))
	}
	slices.Sort(lines)
	return lines
}

const figuresOf = `SELECT id, day, product,
	arrayStringConcat(arrayMap((a, s) -> concat(a, ' ', s, ','), findings.aspect, findings.sentiment)),
	countEqual(findings.aspect_rank, 3) FROM `

func (s *shop) expect(what, query string, want []string) {
	s.Helper()
	got := testenv.Lines(s, s.db, query)
	if diff := cmp.Diff(strings.Join(want, "\n"), strings.Join(got, "\n")); diff != "" {
		s.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func (s *shop) expectExact(what string) {
	s.Helper()
	s.expect(what, figuresOf+"counted_figures", s.account())
	var words []string
	for id, row := range s.current {
		for _, word := range []string{"fan", "lid"} {
			if strings.Contains(row.Result.Text, word) && !s.excluded[id] {
				words = append(words, id+"|"+word)
			}
		}
	}
	slices.Sort(words)
	s.expect(what+", by word", "SELECT DISTINCT id, word FROM counted_figures JOIN review_words USING text_number "+
		"WHERE word IN ('fan', 'lid')", words)
}

// expectSums compares the aspects of the days whose sums hold with the findings of those days.
func (s *shop) expectSums(what string, allSummed bool) {
	s.Helper()
	const summed = "filed_day IN (SELECT filed_day FROM day_states " +
		"WHERE summed >= changed AND floor = (SELECT floor FROM figure_progress))"
	recounted := "SELECT filed_day, bitShiftRight(bitShiftLeft(cityHash64(aspect), 8), 8), countIf(sentiment = 'negative'), uniqExact(id) FROM counted_figures " +
		"ARRAY JOIN findings.aspect AS aspect, findings.sentiment AS sentiment WHERE %s GROUP BY filed_day, aspect"
	condition := summed
	if allSummed {
		condition = "true"
	}
	s.expect(what+", added up", "SELECT filed_day, bitShiftRight(m.code, 8) AS subject, "+
		"sumIf(m.n, bitAnd(m.code, 3) = 2), sumIf(m.n, bitAnd(m.code, 12) = 12) FROM day_sums FINAL ARRAY JOIN mentions AS m "+
		"WHERE list = 'aspect' AND "+summed+" GROUP BY filed_day, subject",
		testenv.Lines(s, s.db, fmt.Sprintf(recounted, condition)))
}

// at returns the source of the figures of a state.
func at(s state) string {
	return fmt.Sprintf("review_figures FINAL WHERE since <= %d AND until > %[1]d AND written >= %d AND NOT excluded",
		s.Stamp, s.Floor)
}

func (s *shop) last() state {
	last, err := s.lastState(s.Context(), s.version.ID)
	testenv.Check(s, err)
	return last
}

// begin claims the next pass and does nothing of it, as a process that is killed or stalls there.
func (s *shop) begin() *pass {
	marks, err := s.waitingMarks(s.Context(), s.version.ID)
	testenv.Check(s, err)
	p, err := s.plan(s.Context(), s.last(), marks)
	testenv.Check(s, err)
	_, err = s.claim(s.Context(), p)
	testenv.Check(s, err)
	return p
}

func (s *shop) changeAtRandom(rng *rand.Rand) {
	var rows []record.Row
	for range 12 {
		id := fmt.Sprint("r", rng.IntN(40))
		switch chance := rng.IntN(20); {
		case chance < 3:
			rows = append(rows, s.deletion(id))
		case chance < 6 && len(s.sent) > 0: // A redelivery, which mostly loses.
			rows = append(rows, s.sent[rng.IntN(len(s.sent))])
		case chance == 6:
			s.exclude(id, !s.excluded[id])
		case chance == 7:
			s.correct(id, !s.fixed[id])
		default:
			var said []string
			for range rng.IntN(4) {
				said = append(said, []string{"Bad fan.", "Good fan.", "Bad lid."}[rng.IntN(3)])
			}
			rows = append(rows, s.review(id, fmt.Sprint("p", rng.IntN(3)), rng.IntN(110)-14, said...))
		}
	}
	s.store(rows...)
}

func TestFiguresEqualARecountAfterRandomChangesAndFaults(t *testing.T) {
	s, rng := newShop(t), rand.New(rand.NewPCG(1, 2))
	told := map[string]string{}
	var stalled *pass
	faults := []func(){
		func() {},
		func() { // Two processes work at once.
			var both sync.WaitGroup
			for range 2 {
				both.Go(func() {
					if err := s.Refresh(t.Context()); err != nil {
						t.Error(err)
					}
				})
			}
			both.Wait()
		},
		func() { // One stalls after its claim, and the reviews change again before another completes its pass.
			stalled = s.begin()
			s.changeAtRandom(rng)
			testenv.Check(t, s.complete(t.Context(), &pass{
				entry: stalled.entry, outcome: stalled.outcome, marks: stalled.marks, size: len(stalled.reviews),
			}))
		},
		func() { // It wakes up passes later.
			s.refresh()
			testenv.Check(t, s.apply(t.Context(), stalled))
		},
		func() { // One is killed halfway.
			p := s.begin()
			testenv.Check(t, s.writeFigures(t.Context(), p.outcome, p.reviews[:len(p.reviews)/2]))
			s.changeAtRandom(rng)
		},
		func() { testenv.Check(t, s.db.Exec(t.Context(), "OPTIMIZE TABLE review_figures FINAL")) },
		func() { // The days move, and reviews change during the sweep.
			s.zone = time.FixedZone("", 9*60*60)
			testenv.Check(t, s.db.SetTimeZone(t.Context(), "Asia/Tokyo"))
			testenv.Check(t, s.apply(t.Context(), s.begin()))
			s.changeAtRandom(rng)
		},
		func() { // A restore has left figures that no place leads to.
			testenv.Check(t, s.db.Exec(t.Context(), "TRUNCATE TABLE review_places"))
			testenv.Check(t, s.Recount(t.Context()))
		},
		func() {},
	}
	for range 5 {
		s.changeAtRandom(rng)
	}
	s.refresh()
	for round, fault := range faults {
		before, account := s.last(), s.account()
		s.changeAtRandom(rng)
		fault()
		s.quietSeconds = []int{-3600, 3600}[round%2] // Every other round leaves its days' sums out of date.
		s.refresh()
		s.expectExact(fmt.Sprint("round ", round))
		s.expectSums(fmt.Sprint("round ", round), round%2 == 0)
		if s.last().Floor == before.Floor {
			s.expect(fmt.Sprint("the state before round ", round), figuresOf+at(before), account)
		}
		s.follow(told)
	}
}

// follow keeps each review's text up to date from the changes alone, and checks that against the account.
func (s *shop) follow(texts map[string]string) {
	s.Helper()
	for more := true; more; {
		var err error
		more, err = Follow(s.Context(), s.db, s.version, "test", 15, func(ctx context.Context, c Changed) error {
			if c.History && texts["history"] == "" {
				clear(texts)
				texts["history"] = "begun"
			}
			for _, r := range c.Reviews {
				delete(texts, r.ID)
			}
			rows, err := c.Rows(ctx, s.db)
			for _, row := range rows {
				texts[row.ID] = row.Text
			}
			return err
		})
		testenv.Check(s, err)
	}
	delete(texts, "history")
	want := map[string]string{}
	for id, row := range s.current {
		want[id] = row.Result.Text
	}
	if !maps.Equal(texts, want) {
		s.Fatalf("the follower has (-want +got):\n%s", cmp.Diff(want, texts))
	}
}

func TestAFollowerIsToldOfChangesButNotOfItsOwnGroups(t *testing.T) {
	s := newShop(t)
	s.store(s.review("a", "", 0, "Bad fan.", "Bad lid."), s.review("b", "", 0, "Bad lid."), s.review("c", "", 0))
	told := func() (changes []Change) {
		s.refresh()
		_, err := Follow(t.Context(), s.db, s.version, "test", 10, func(ctx context.Context, c Changed) error {
			changes = c.Reviews
			rows, err := c.Rows(ctx, s.db)
			testenv.Check(t, err)
			var groups []Groups
			for _, row := range rows {
				if c.History {
					groups = append(groups, Groups{row.Topic, row.ID, row.Keys, []uint64{7, 8}[:len(row.Keys)]})
				}
			}
			return SetGroups(ctx, s.db, s.version, groups)
		})
		testenv.Check(t, err)
		return changes
	}
	if history, then := told(), told(); len(history) != 3 || len(then) != 0 {
		t.Errorf("it was told %v, and then %v", history, then)
	}
	const groups = "SELECT id, findings.group FROM counted_figures"
	s.expect("the groups", groups, []string{"a|[7,8]", "b|[7]", "c|[]"})

	s.store(s.review("a", "", 24, "Good fan.", "Bad lid."), s.deletion("b"), s.review("d", "", -1))
	want := []Change{
		{"reviews", "a", "2025-01-31", "2025-01-30", false, false}, {"reviews", "b", "", "2025-01-30", true, false},
		{"reviews", "d", "", "", false, true},
	}
	if diff := cmp.Diff(want, told()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	s.expect("a group lapses with its finding", groups, []string{"a|[0,8]", "c|[]", "d|[]"})
}
