package pipeline

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"opine/internal/edits"
	"opine/internal/record"
	"opine/internal/source/export"
	"opine/internal/testenv"
)

// Each story is a topic, with three rounds of files. After the first, every review gets an edit. After the second,
// the imports that are marked as wrong are undone.
func TestEditsStayWithTheirReviewsWhateverIDsThoseGet(t *testing.T) {
	wrong := func(s step) step {
		s.wrong = true
		return s
	}
	const one, byName = "stars,text\n1,A", "author,date,text\nAnn,2026-03-04,"
	ofProduct := func(product, content string) step {
		return step{file: content, options: export.Options{Source: "shop", Product: product}}
	}
	shop, app := fileFrom("shop", dated+"1001,2026-01-05,A"), fileFrom("app", dated+"1001,2026-02-05,B")
	stories := map[string]struct {
		rounds [3][]step
		// want has, for each edit that stands, the text and the source that it was made on, and those it is on now.
		want []string
	}{
		"a source and then a product": {
			[3][]step{{file(one)}, {fileFrom("shop", one)}, {ofProduct("Kettle", one)}}, []string{"A/ on A/shop"},
		},
		"a product, with other words": {
			[3][]step{{file(byName + "A")}, {ofProduct("Kettle", byName+"A2")}}, []string{"A/ on A2/shop"},
		},
		"there and back": {[3][]step{{file(one)}, {wrong(fileFrom("shop", one))}}, []string{"A/ on A/"}},
		"back only":      {[3][]step{{file(one), wrong(fileFrom("shop", one))}}, []string{"A/shop on A/"}},
		"again with the right source": {
			[3][]step{{wrong(fileFrom("shop", one))}, nil, {fileFrom("app", one)}}, []string{"A/shop on A/app"},
		},
		"again as it was": {[3][]step{{wrong(shop)}, nil, {shop}}, []string{"A/shop on A/shop"}},
		"a copy that was there before keeps its own": {
			[3][]step{{wrong(fileFrom("shop", one)), fileFrom("app", one)}}, []string{"A/app on A/app", "A/shop on /"},
		},
		"the first of two with one id is undone": {[3][]step{{wrong(shop), app}}, []string{"B/app on B/app"}},
		"the second of two with one id is undone": {
			[3][]step{{shop, wrong(app)}}, []string{"A/shop on A/shop", "B/app on /"},
		},
		"another takes a free id": {[3][]step{{wrong(shop)}, nil, {app}}, nil},
		"an edit is undone": {
			[3][]step{{shop, wrong(fileFrom("shop", dated+"1001,2026-01-05,A2"))}}, []string{"A2/shop on A/shop"},
		},
	}
	db, version := servers.Migrated(t)
	var logs []*topicLog
	for name := range stories {
		logs = append(logs, &topicLog{name: name, now: time.Date(2026, 6, 1, 9, 0, 0, 0, time.UTC)})
	}
	mover := edits.NewMover(db)
	send := func(round int) {
		var records []record.Record
		for _, l := range logs {
			for _, s := range stories[l.name].rounds[round] {
				before := len(l.records)
				for _, r := range exported(t, s.file, s.options) {
					l.add(r)
				}
				asImport(t, map[bool]string{true: "wrong", false: "right"}[s.wrong], l.records[before:])
				records = append(records, l.records[before:]...)
			}
			l.now = time.Now().Add(time.Minute) // What follows is sent after the edits.
		}
		deliver(t, db, version, logs, records)
		testenv.Check(t, mover.Finish(t.Context()))
	}

	send(0)
	var all []record.ReviewKey
	for _, line := range testenv.Lines(t, db, "SELECT topic, id, concat(text, '/', source) FROM current_rows") {
		parts := strings.Split(line, "|")
		all = append(all, record.ReviewKey{Topic: parts[0], ID: parts[1]})
		_, err := edits.AppendAbout(t.Context(), db, edits.Edit{Area: "notes", Target: parts[2]}, all[len(all)-1])
		testenv.Check(t, err)
	}
	_, err := edits.AppendAbout(t.Context(), db, edits.Edit{Area: "groups"}, all...)
	testenv.Check(t, err)
	send(1)
	undo(t, db, "wrong")
	applyUndos(t, db, version)
	testenv.Check(t, mover.Finish(t.Context()))
	send(2)

	var want []string
	for name, s := range stories {
		for _, edit := range s.want {
			want = append(want, name+": "+edit)
		}
	}
	got := testenv.Lines(t, db, `SELECT concat(e.topic, ': ', target, ' on ', text, '/', source)
		FROM standing_edits AS e LEFT JOIN current_rows AS r ON e.topic = r.topic AND review_id = r.id
		WHERE area = 'notes'`)
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	reviewsOf := func(area string) (keys []record.ReviewKey) {
		standing, err := edits.Standing(t.Context(), db, edits.Filter{Area: area})
		testenv.Check(t, err)
		for _, e := range standing {
			for _, review := range e.Reviews {
				keys = append(keys, review.Key())
			}
		}
		return slices.SortedFunc(slices.Values(keys), record.ReviewKey.Compare)
	}
	if diff := cmp.Diff(reviewsOf("notes"), reviewsOf("groups")); diff != "" {
		t.Errorf("an edit about all of them has other ids (-each +all):\n%s", diff)
	}
}
