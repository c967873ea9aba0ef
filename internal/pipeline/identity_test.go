package pipeline

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/source/export"
	"opine/internal/store"
	"opine/internal/testenv"
)

// step is a file to publish, or else records to send.
type step struct {
	file    string
	options export.Options
	records []string
	// wrong marks a file whose import is undone.
	wrong bool
}

func file(content string) step { return step{file: content} }

func fileFrom(source, content string) step {
	return step{file: content, options: export.Options{Source: source}}
}

func sent(records ...string) step { return step{records: records} }

type story struct {
	name      string
	settings  source.Settings
	compacted bool
	steps     []step
	// columns are those of the view reviews that want has. They are "text" unless given.
	columns string
	want    []string
}

const (
	shopFile = "id,source,product,date,text\n1001,shop,Kettle,2026-01-05,A\n1002,shop,Kettle,2026-01-06,B\n" +
		"1003,shop,Toaster,2026-01-07,C"
	appFile = "id,source,product,date,text\n1001,app,Timer,2026-02-05,D\n1002,app,Timer,2026-02-06,E\n" +
		"1003,app,Timer,2026-02-07,F"
	dated      = "id,date,text\n"
	longID     = "5f1c2a9e-7b3d-4c68-9a10-3e8f6d2b7c41"
	johnHeader = "source,author,date,text\n"
	nameless   = "stars,text\n5,Great!\n5,Great!\n1,Broke"
	january    = "id,date,text\nr1,2026-01-05,Old\nr2,2026-01-20,Kept\nr3,2026-01-31,Third"
	february   = "id,date,updated_at,text\nr1,2026-01-05,2026-02-10,Edited\nr2,2026-01-20,,Kept"
)

func storiesOfWhichReview() []story {
	playStore := map[string][]string{
		"text": {"Review", "text"}, "product": {"app", "product"}, "time": {"Date", "time"},
	}
	play := func(user, text string) string {
		return ` => {"app": "Timer", "Username": "` + user + `", "Date": "2026-03-04", "Review": "` + text + `"}`
	}
	withID := map[string][]string{"text": {"Review"}, "time": {"Date"}, "id": {"app", "Username", "Date"}}
	return []story{
		{
			name:    "two sites give the same ids to other reviews",
			steps:   []step{file(shopFile), file(appFile), file(shopFile), file(appFile)},
			columns: "id, text", want: []string{"1001|A", "1002|B", "1003|C", "1001@app|D", "1002@app|E", "1003@app|F"},
		},
		{
			name: "each site then edits and deletes its own",
			steps: []step{
				file(shopFile), sent("1003"), file(appFile), file(strings.Replace(appFile, ",D", ",D2", 1)),
				fileFrom("App", "id,deleted\n1002,true"), file(shopFile), file(appFile),
			},
			want: []string{"A", "B", "D2", "F"},
		},
		{
			name: "files without labels share short ids, and each then edits its own",
			steps: []step{
				file(dated + "1001,2026-01-05,A\nREV-001002,2026-01-06,B"),
				file(dated + "1001,2026-02-05,C\nREV-001002,2026-02-06,D"), file(dated + "1001,2025-12-05,E"),
				file(dated + "1001,2026-02-05,C2\nREV-001002,2026-01-06,B2"),
				file(dated + "1001,2026-02-05,C\nREV-001002,2026-02-06,D"),
				file("id,date,updated_at,text\n1001,2025-12-05,2026-03-01,E2"),
			},
			columns: "id, text", want: []string{
				"1001|A", "1001@2026-02-05|C2", "1001@2025-12-05|E2", "REV-001002|B2", "REV-001002@2026-02-06|D",
			},
		},
		{
			name: "one of them comes with --source and without",
			steps: []step{
				file(dated + "71,2026-01-05,A\n93,2026-01-06,B"), fileFrom("app", dated+"71,2026-02-05,C"),
				file(dated + "71,2026-02-05,C\n93,2026-02-06,D"), fileFrom("app", dated+"93,2026-02-06,D"),
			},
			columns: "source, text", want: []string{"|A", "|B", "app|C", "app|D"},
		},
		{
			name: "an edit moves the date of a long id, within one source, or with an update time",
			steps: []step{
				file(dated + longID + ",2026-01-05,A\n10482957361,2026-01-05,B\n71,2026-01-05,C\n93,2026-01-05,D"),
				file(dated + longID + ",2026-02-05,A2\n10482957361,2026-02-05,B2"),
				file("id,date,updated_at,text\n71,2026-02-05,2026-02-06,C2"),
				{file: dated + "93,2026-02-05,D2", options: export.Options{
					Columns: map[export.Role][]string{export.Updated: {"date"}},
				}},
				fileFrom("shop", dated+"55,2026-01-05,E"), fileFrom("shop", dated+"55,2026-02-05,E2"),
			},
			want: []string{"A2", "B2", "C2", "D2", "E2"},
		},
		{
			name: "an old export comes after a state whose past is not known",
			steps: []step{
				sent(`71 => {"id": "71", "time": "2026-02-05", "as_of": "2026-02-05", "text": "A2"}`),
				file(dated + "71,2026-01-05,A"),
			},
			want: []string{"A2"},
		},
		{
			name: "only their products tell two files apart",
			steps: []step{
				file("id,product,text\n71,Kettle,A"), file("id,product,text\n71,Timer,B"),
				file("id,product,text\n71,Timer,B2"),
			},
			want: []string{"A", "B2"},
		},
		{
			name: "a renamed product and a corrected source make no other review",
			steps: []step{
				fileFrom("shpo", "id,product,date,text\n71,Kettle,2026-01-05,A"),
				fileFrom("shop", "id,product,date,text\n71,Kettle,2026-01-05,A"),
				fileFrom("shop", "id,product,date,text\n71,Steel kettle,2026-01-05,A2"),
			},
			columns: "id, source, product, text", want: []string{"71|shop|Steel kettle|A2"},
		},
		{
			name: "John writes on Google and on Yelp on one day",
			steps: []step{
				fileFrom("Google", "author,date,text\nJohn,2026-03-04,A"),
				fileFrom("Yelp", "author,date,text\nJohn,2026-03-04,B"),
				fileFrom("Yelp", "author,date,text\nJohn,2026-03-04,B2"),
				file(johnHeader + "Yelp,John,2026-03-04,B3\nGoogle,John,2026-03-04,A2"),
			},
			columns: "source, text", want: []string{"Google|A2", "Yelp|B3"},
		},
		{
			name: "one file has both, and later ones have them in any order",
			steps: []step{
				file(johnHeader + "Google,John,2026-03-04,A\nYelp,John,2026-03-04,B"),
				file(johnHeader + "Yelp,John,2026-03-04,B\nGoogle,John,2026-03-04,A2"),
				file(johnHeader + "Yelp,John,2026-03-04,B2"),
			},
			columns: "source, text", want: []string{"Google|A2", "Yelp|B2"},
		},
		{
			name: "a topic without ids has them derived", settings: source.Settings{Map: playStore},
			steps: []step{
				sent(play("A Google user", "A"), play("A Google user", "B"), play("Ann", "C")),
				sent(play("A Google user", "A"), play("Ann", "C2")),
				file("product,Username,Date,Review\nTimer,A Google user,2026-03-04,B\nTimer,Ann,2026-03-04,C2"),
			},
			want: []string{"A", "B", "C2"},
		},
		{
			name: "an id that is mapped to an author keeps the nameless apart", settings: source.Settings{Map: withID},
			steps: []step{
				sent(play("A Google user", "A"), play("A Google user", "B"), play("Ann", "C")),
				sent(play("A Google user", "B"), play("Ann", "C2")),
			},
			want: []string{"A", "B", "C2"},
		},
		{
			name: "one customer reviews two things that the mapping does not name",
			steps: []step{sent(
				` => {"user": {"id": 7}, "sku": "a", "time": "2026-03-04", "text": "A"}`,
				` => {"user": {"id": 7}, "sku": "b", "time": "2026-03-04", "text": "B"}`,
				` => {"user": {"id": 7}, "sku": "c", "time": "2026-03-04", "text": "C"}`,
				` => {"user": {"id": 7}, "sku": "c", "time": "2026-03-04", "deleted": true}`,
				` => {"text": "Great!"}`, ` => {"text": "Great!"}`,
			)},
			want: []string{"A", "B", "Great!", "Great!"},
		},
		{
			name:    "a file without ids comes with --source, and again without",
			steps:   []step{fileFrom("shop", nameless), file(nameless)},
			columns: "source, text", want: []string{"shop|Great!", "shop|Great!", "shop|Broke"},
		},
		{
			name:    "it comes without, then with, and then from another source",
			steps:   []step{file(nameless), fileFrom("shop", nameless), fileFrom("app", "stars,text\n5,Great!")},
			columns: "source, text", want: []string{"shop|Great!", "shop|Great!", "shop|Broke", "app|Great!"},
		},
		{
			name: "it comes with --product, and an edit comes without",
			steps: []step{
				{file: "author,date,text\nAnn,2026-03-04,A", options: export.Options{Product: "Kettle"}},
				file("author,date,text\nAnn,2026-03-04,A2"),
			},
			columns: "product, text", want: []string{"Kettle|A2"},
		},
		{
			name: "a review, its edit and a tombstone have a key and no id",
			steps: []step{
				sent(`k1 => {"text": "A"}`, `k2 => {"text": "B"}`), sent(`k1 => {"text": "A2"}`), sent("k1"),
				sent(`k3 => {"text": "C"}`, `k3 => {"deleted": true}`, `k3 => {"text": "D"}`),
			},
			want: []string{"B", "D"},
		},
		{
			name: "keys that are no ids overwrite nothing",
			steps: []step{sent(
				`p1 => {"text": "A", "product": "p1"}`, `p1 => {"text": "B", "product": "p1"}`, "p1",
				`ann => {"text": "C"}`, `ann => {"text": "D"}`, `ann => {"text": "E"}`,
				`ann => {"text": "E", "deleted": true}`,
			)},
			want: []string{"A", "B", "C", "D"},
		},
		{
			name: "a compacted topic's key is an id", compacted: true,
			steps: []step{sent(`k1 => {"text": "A"}`), sent(`k1 => {"text": "A2"}`, `k1 => {"text": "A3"}`)},
			want:  []string{"A3"},
		},
	}
}

func storiesOfWhichState() []story {
	softDelete := source.Settings{DeleteIf: map[string][]string{"deleted_at": {"*"}}}
	var softRows []string
	for i, value := range []string{
		"0", `"0"`, "false", `"0000-00-00 00:00:00"`, `"1970-01-01T00:00:00Z"`, `"1969-12-31 19:00:00"`,
		`"0001-01-01T00:00:00Z"`, `{"seconds": 0}`, "null", "1772618400", `"2026-03-04"`, "true",
	} {
		id := string(rune('a' + i))
		softRows = append(softRows, ` => {"id": "`+id+`", "text": "`+id+`", "deleted_at": `+value+`}`)
	}
	backAgain := file(january)
	backAgain.options.CurrentAt = time.Date(2026, 6, 2, 0, 0, 0, 0, time.UTC)
	inTokyo := file("id,updated_at,text\nr1,2026-02-10 10:00,A")
	inTokyo.options.Zone = time.FixedZone("", 9*3600)
	return []story{
		{
			name:  "January's export has no update times, and February's has an edit",
			steps: []step{file(january), file(february)}, want: []string{"Edited", "Kept", "Third"},
		},
		{
			name:  "they come the other way round",
			steps: []step{file(february), file(january)}, want: []string{"Edited", "Kept", "Third"},
		},
		{
			name: "a topic sends a review late, and then its edit with an update time",
			steps: []step{
				sent(`r => {"id": "r", "text": "Old", "time": "2026-01-05"}`),
				sent(`r => {"id": "r", "text": "Edited", "time": "2026-01-05", "as_of": "2026-02-10"}`),
			},
			want: []string{"Edited"},
		},
		{
			name:  "an edit and a delete outlast the old export",
			steps: []step{file(january), sent(`r1 => {"id": "r1", "text": "Edited"}`, "r2"), file(january)},
			want:  []string{"Edited", "Third"},
		},
		{
			name:  "they do so even if it comes for the first time",
			steps: []step{sent(`r1 => {"id": "r1", "text": "Edited"}`, "r2"), file(january)},
			want:  []string{"Edited", "Third"},
		},
		{
			name: "so do those that a file makes",
			steps: []step{
				file(january), file(`{"id": "r1", "text": "Edited"}` + "\n" + `{"id": "r2", "deleted": true}`),
				file("id,date,text\nr3,2026-01-31,Third2"), file(january), fileFrom("shop", january),
			},
			want: []string{"Edited", "Third2"},
		},
		{
			name: "and an edit of the product alone",
			steps: []step{
				file("id,text\nr1,A"), sent(`r1 => {"id": "r1", "text": "A", "product": "Kettle"}`),
				file("id,text\nr1,A"),
			},
			columns: "product", want: []string{"Kettle"},
		},
		{
			name:  "a newer export may bring an earlier text back",
			steps: []step{file(january), file(february), file("id,date,text\nr1,2026-01-05,Old\nr4,2026-03-31,New")},
			want:  []string{"Old", "Kept", "Third", "New"},
		},
		{
			name:  "--exported-at settles it",
			steps: []step{file(january), sent(`r1 => {"id": "r1", "text": "Edited"}`, "r2"), backAgain},
			want:  []string{"Old", "Kept", "Third"},
		},
		{
			name: "within a file the last row of an id counts",
			steps: slices.Repeat([]step{file(`{"id": "r", "text": "A"}` + "\n" + `{"id": "r", "text": "B"}` + "\n" +
				`{"id": "r", "deleted": true}` + "\n" + `{"id": "r", "text": "A"}`)}, 2),
			want: []string{"A"},
		},
		{
			name:    "a file is read again in its right zone, which makes its update time earlier",
			steps:   []step{file(inTokyo.file), inTokyo},
			columns: "time", want: []string{"2026-02-10 01:00:00.000"},
		},
		{
			name: "a zero in deleted_at is no delete", settings: softDelete,
			steps: []step{sent(softRows...)}, want: strings.Fields("a b c d e f g h i"),
		},
		{
			name: "an as_of in 2062 counts, and holds nothing back",
			steps: []step{
				sent(`r => {"id": "r", "text": "A", "as_of": "2062-01-01"}`,
					`s => {"id": "s", "text": "B", "as_of": "2026-05-01"}`),
				sent(`r => {"id": "r", "text": "A2", "as_of": "2026-05-25"}`,
					`s => {"id": "s", "text": "B2", "as_of": "2062-01-01"}`),
				sent(`r => {"id": "r", "text": "Stale", "as_of": "2026-05-24"}`),
				file("id,updated_at,text\nt,2062-01-01,C"), file("id,updated_at,text\nt,2026-05-25,C2"),
			},
			want: []string{"A2", "B2", "C2"},
		},
		{
			name: "a bad record leaves a good state, and a delete",
			steps: []step{
				sent(`p1 => {"id": "p1", "text": "Good", "rating": 5, "time": "2026-01-05"}`, "p2"),
				sent(`p1 => {"id": "p1", "rating": 4}`, `p2 => {"id": "p2"}`, `p3 => {"id": "p3"}`),
				sent(`p3 => {"id": "p3", "text": "Mended", "time": null, "as_of": "2020-01-01"}`),
			},
			columns: "id, text, rating, day", want: []string{"p1|Good|5|2026-01-05", "p3|Mended|NULL|NULL"},
		},
		{
			name: "a bad change event still gives its text to the next", settings: source.Settings{Format: "debezium"},
			steps: []step{
				sent(`r => {"op": "c", "after": {"text": "A"}}`, `s => {"op": "c", "after": {"text": "B"}}`),
				sent(`r => {"op": "u", "after": {"text": "A2", "product": "`+strings.Repeat("x", 5000)+`"}}`,
					`s => {"op": "u", "after": {"text": 5}}`),
				sent(`r => {"op": "u", "after": {"text": "` + source.DefaultPlaceholder + `"}}`),
			},
			want: []string{"A2", "B"},
		},
	}
}

// Each story is a topic. All are stored a step at a time, then delivered again, and then in one insert, as a
// replay reads them.
func TestEachReviewIsStoredOnceInItsLatestState(t *testing.T) {
	stories := append(storiesOfWhichReview(), storiesOfWhichState()...)
	var logs []*topicLog
	rounds := make([][]record.Record, 7)
	for _, s := range stories {
		l := &topicLog{
			name:      s.name,
			settings:  s.settings,
			compacted: s.compacted,
			now:       time.Date(2026, 6, 1, 9, 0, 0, 0, time.UTC),
		}
		for i, step := range s.steps {
			before := len(l.records)
			l.send(step.records...)
			if step.file != "" {
				for _, r := range exported(t, step.file, step.options) {
					l.add(r)
				}
			}
			rounds[i] = append(rounds[i], l.records[before:]...)
		}
		logs = append(logs, l)
	}
	db, version := servers.Migrated(t)
	expect := func(how string, version store.Version) {
		t.Helper()
		shown := map[string][]string{}
		for _, s := range stories {
			columns := cmp.Or(s.columns, "text")
			if shown[columns] == nil {
				shown[columns] = testenv.Lines(t, db,
					"SELECT topic, "+columns+" FROM current_rows WHERE version = '"+version.ID+"'")
			}
			var got []string
			for _, line := range shown[columns] {
				if rest, ok := strings.CutPrefix(line, s.name+"|"); ok {
					got = append(got, rest)
				}
			}
			if want := slices.Sorted(slices.Values(s.want)); !slices.Equal(got, want) {
				t.Errorf("%s, %s:\ngot  %q\nwant %q", s.name, how, got, want)
			}
		}
	}
	for _, round := range rounds {
		deliver(t, db, version, logs, round)
		testenv.Check(t, db.Exec(t.Context(), "OPTIMIZE TABLE review_rows FINAL"))
	}
	expect("a step at a time", version)
	for _, from := range []int{0, 1} {
		deliver(t, db, version, logs, rounds[from])
		expect("with a step delivered again", version)
	}
	deliver(t, db, version, logs, slices.Concat(rounds...))
	expect("delivered again", version)
	replay := store.Version{ID: "replay"}
	deliver(t, db, replay, logs, slices.Concat(rounds...))
	expect("at once", replay)

	letters := testenv.Lines(t, db, "SELECT review_id FROM dead_letters FINAL WHERE version = 'replay'")
	if want := strings.Fields("p1 p2 p3 r s"); !slices.Equal(letters, want) {
		t.Errorf("the dead letters are of %q, want %q", letters, want)
	}
}

func TestAnErasedReviewReturnsUnderNoOtherIDAndTakesNoOtherWithIt(t *testing.T) {
	db, version := servers.Migrated(t)
	l := &topicLog{name: "reviews", now: time.Date(2026, 6, 1, 9, 0, 0, 0, time.UTC)}
	publish := func(steps ...step) {
		for _, s := range steps {
			for _, r := range exported(t, s.file, s.options) {
				l.add(r)
			}
		}
	}
	publish(file(shopFile), file(appFile), file(nameless))
	l.send(` => {"author": "Ann", "time": "2026-03-04", "text": "By position"}`)
	position := l.records[len(l.records)-1].Name() // Release 0.1.0 gave it that id.
	deliver(t, db, version, []*topicLog{l}, l.records[:len(l.records)-1])
	testenv.Check(t, db.Exec(t.Context(), "INSERT INTO erasures (topic, id) SELECT 'reviews', arrayJoin([id, ?]) "+
		"FROM current_rows WHERE text IN ('A', 'E', 'Broke')", position))

	publish(fileFrom("shop", nameless))
	deliver(t, db, store.Version{ID: "replay"}, []*topicLog{l}, l.records)
	got := testenv.Lines(t, db, "SELECT text FROM current_rows WHERE version = 'replay'")
	if want := strings.Fields("B C D F Great! Great!"); !slices.Equal(got, want) {
		t.Errorf("a replay has %q, want %q", got, want)
	}
}

func TestAnErasedIDIsBarredToAllButAReviewThatIsPlainlyAnother(t *testing.T) {
	db, version := servers.Migrated(t)
	l := &topicLog{name: "reviews", now: time.Date(2026, 6, 1, 9, 0, 0, 0, time.UTC)}
	publish := func(steps ...step) {
		before := len(l.records)
		for _, s := range steps {
			for _, r := range exported(t, s.file, s.options) {
				l.add(r)
			}
		}
		deliver(t, db, version, []*topicLog{l}, l.records[before:])
	}
	const twoTexts, long = "id,text,note\n75,Of one column,Of the other", "AbFvOqk7cXw2Lr9z"
	publish(file(shopFile), file(strings.Replace(shopFile, ",B", ",B2", 1)), fileFrom("shop", twoTexts),
		file(dated+"71,2026-01-05,G\n93,2026-01-06,H"),
		fileFrom("shop", dated+"17,2026-01-05,J\n"+long+",2026-01-05,K"))
	var erased []record.ReviewKey
	for _, id := range strings.Fields("1001 1002 1003 17 71 75 93 forced " + long) {
		erased = append(erased, record.ReviewKey{Topic: "reviews", ID: id})
	}
	for range 2 { // As with erase --again.
		testenv.Check(t, db.Bar(t.Context(), version, erased))
		testenv.Check(t, db.Exec(t.Context(),
			"INSERT INTO review_rows (version, topic, id, kafka_topic, deleted, erased) "+
				"SELECT ?, topic, id, topic, true, true FROM erasures", version.ID))
	}

	publish(
		file(shopFile), fileFrom("shop", dated+"1001,2026-03-01,Edited"),
		fileFrom("store", dated+"1002,2026-06-01,B\n"+long+",2026-06-01,Edited"),
		fileFrom("app", dated+"17,2026-01-05,L"),
		step{file: twoTexts, options: export.Options{
			Source: "store", Columns: map[export.Role][]string{export.Text: {"note"}},
		}},
		file(dated+"71,2026-02-05,Perhaps edited\n93,2026-01-06,H"), fileFrom("app", dated+"93,2026-02-06,I"),
		fileFrom("app", dated+"forced,2026-02-06,Unknown"), file(appFile))
	deliver(t, db, store.Version{ID: "replay"}, []*topicLog{l}, l.records)
	for _, id := range []string{version.ID, "replay"} {
		got := testenv.Lines(t, db, "SELECT id, text FROM current_rows WHERE version = '"+id+"'")
		if want := strings.Fields("1001@app|D 1002@app|E 1003@app|F 17@app|L 93@app|I"); !slices.Equal(got, want) {
			t.Errorf("%s has %q, want %q", id, got, want)
		}
	}
}
