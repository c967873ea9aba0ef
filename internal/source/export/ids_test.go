package export

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"opine/internal/testenv"
)

func TestALaterExportCountsNothingTwiceAndLosesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		earlier, later string
		reviews        int
	}{
		"votes, replies, columns and rows move": {
			"text,stars,date,votes,reply\nGood,4,2025-03-04,0,\nStale,2,2025-03-21,1,",
			"reply;votes;date;stars;text\n;0;01.04.2025;3,0;Fair\nSorry;7;21.03.2025;2,0;Stale", 3,
		},
		"identical rows are two customers": {
			"text,stars\nGreat!,5\nGreat!,5", "text,stars\nGreat!,5\nGreat!,5\nGreat!,5", 3,
		},
		"the same words on another day": {"text,date\nGreat!,2025-03-04", "text,date\nGreat!,2025-03-05", 2},
		"an edit, by author and time": {
			"asin,user,date,text,stars\nK7,ann,2025-03-04,Good,4",
			"asin,user,date,text,stars\nK7,ann,2025-03-04,Broke,1\nK8,ann,2025-03-04,Good,4", 2,
		},
		"an edit, by link": {
			"url,text\nhttps://www.shop.example/review/1/ref=a?utm_source=x,Good",
			"url,text\nhttp://shop.example/review/1,Broke\nhttp://shop.example/review/2,Good", 2,
		},
		"a link to the product": {
			"url,text\nhttps://shop.example/products/k7,Good", "url,text\nhttps://shop.example/products/k7,Stale", 2,
		},
		"a link to the page": {
			"review url,text\np?page=1,A\np?page=1,B\np?page=1,C", "review url,text\np?page=1,C\np?page=1,D", 4,
		},
		"an edit with no author": {
			"created,updated,text\n2025-03-04 10:00:07,,Good",
			"created,updated,text\n2025-03-04 10:00:07,2025-04-01 09:00:00,Broke", 1,
		},
		"edits within one file": {
			"user,created,updated,text\nann,2025-03-04,2025-03-04,Good\nann,2025-03-04,2025-03-09,Broke",
			"user,created,updated,text\nann,2025-03-04,2025-04-01,Mended", 1,
		},
		"nameless customers on one day": {
			"author,date,text\nAmazon Customer,2025-03-04,Good", "author,date,text\nAmazon Customer,2025-03-04,Stale",
			2,
		},
		"guests are all user 0": {
			"user_id,author,date,text\n0,Ann,2025-03-04,Good", "user_id,author,date,text\n0,Bo,2025-03-04,Stale", 2,
		},
		"namesakes in one month": {
			"author,date,text\nAnn,March 2025,Good", "author,date,text\nAnn,March 2025,Stale", 2,
		},
		"relative dates move": {
			"author,date,text\nAnn,3 weeks ago,Good\n,a day ago,Fair",
			"author,date,text\nAnn,2 months ago,Good\n,a month ago,Fair", 2,
		},
		"a product is renamed": {
			"sku,product,text\nK7,Kettle,Good", "sku,product,text\nK7,Steel kettle,Good", 1,
		},
		"a spreadsheet saved it again": {
			"user,date,text\nann,2025-03-21T10:00:07Z,Good\n,2025-03-21T10:00:07Z,\"Two\nlines\"",
			"user,date,text\r\nann,3/21/25 10:00,Good\r\n,3/21/25 10:00,\"Two\r\nlines\"", 2,
		},
		"other spaces and accents": {
			"product,text\nKettle,Café au lait", "product,text\nKETTLE,Cafe\u0301\u00a0au  lait", 1,
		},
		"row numbers":               {"id,text\n1,Good\n2,Stale", "id,text\n2,Fair\n1,Broke", 4},
		"real numbers":              {"id,text\n71,Good\n72,Stale", "id,text\n72.0,Broke\n,Fair", 3},
		"ids a spreadsheet mangled": {"review_id,text\n1.23457E+11,Good", "review_id,text\n1.23457E+11,Stale", 2},
		"JSON spelt another way":    {`{"text":"Café"}` + "\n" + `{"text":"Café"}`, `[{ "Text" : "Caf\u00e9"}]`, 2},
	} {
		ids := map[string]bool{}
		for i, content := range []string{c.earlier, c.later} {
			for _, row := range read(t, "a.csv", content, Options{
				ExportedAt: time.Date(2025, time.Month(4+i), 2, 0, 0, 0, 0, time.UTC),
			}) {
				testenv.Check(t, row.Err)
				ids[row.ID] = true
			}
		}
		if len(ids) != c.reviews {
			t.Errorf("%s: %d reviews, want %d", name, len(ids), c.reviews)
		}
	}
}

// A change in how ids are derived would count every review that was ever published twice.
func TestDerivedIDsNeverChange(t *testing.T) {
	const file = "product,author,date,permalink,stars,text\nK7,Ann,2025-03-04,https://shop.example/r/1,4,A\n" +
		"K7,Ann,2025-03-04,,4,B\n" +
		"K7,Anonymous,2025-03-04 10:00:07,,4,C\nK7,,2025-03-04,,4,D\n"
	var ids []string
	for _, row := range read(t, "a.csv", file, Options{}) {
		ids = append(ids, row.ID)
	}
	if got := strings.Join(ids, " "); got != "f8aa1315c25fd84832a0d60a f46e4175521b0db14fa144a6-1 "+
		"ed77a9b0f404fc51556ae322-1 2b9bf6b3bd3c28e8c73de4f9-1" {
		t.Errorf("ids are %s", got)
	}
}

func TestRepeatedIDsAreMarked(t *testing.T) {
	rows := read(t, "a.csv", "id,text\na,Good\nb,Stale\na,Broke\n", Options{})
	if rows[0].Repeated || rows[1].Repeated || !rows[2].Repeated || rows[2].ID != "a" {
		t.Errorf("got %v", rows)
	}
}

func TestAnUpdateTimeSaysWhenARowWasCurrent(t *testing.T) {
	var got []string
	for _, content := range []string{
		"date,updated_at,text\n2025-03-04,2025-03-09,A\n2025-03-04,,B\n,,C\n2025-03-04,soon,C",
		"reviewId,at,content\na,2025-03-05,D", "date,text\n2025-03-04,E",
		`{"text": "F", "time": "2025-03-04", "as_of": "2025-03-06"}` + "\n" + `{"text": "G", "time": "2025-03-04"}`,
	} {
		for _, row := range read(t, "-", content, Options{}) {
			got = append(got, row.AsOf.Format(time.DateOnly))
		}
	}
	if want := "[2025-03-09 2025-03-04 1970-01-01 0001-01-01 2025-03-05 0001-01-01 " +
		"2025-03-06 0001-01-01]"; fmt.Sprint(got) != want {
		t.Errorf("got %v", got)
	}
}

func TestARowCostsOnlyAFewBytesOfMemory(t *testing.T) {
	const from, to, mostBytes = 10_000, 60_000, 12
	content := []byte("text,stars\n")
	for i := range to {
		content = fmt.Appendf(content, "Review %d,4\n", i)
	}
	f, err := open(t, "a.csv", string(content), Options{})
	testenv.Check(t, err)
	var heap []int64
	for row, err := range f.Rows() {
		testenv.Check(t, err)
		if row.Line == from || row.Line == to {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			heap = append(heap, int64(stats.HeapAlloc))
		}
	}
	if len(heap) != 2 || heap[1]-heap[0] > mostBytes*(to-from) {
		t.Errorf("the heap went %v", heap)
	}
}

func TestFilesThatNothingTellsApartMayNotShareIDs(t *testing.T) {
	const first = "id,date,text\n71,2026-01-05,A\n72,2026-01-06,B\n73,2026-01-07,C\n74,2026-01-08,D\n"
	const others = "71,2026-02-05,E\n72,2026-02-06,F\n"
	message := func(id string, n int) string {
		return fmt.Sprintf(`{"id": %q, "product": "Kettle", "time": "2026-01-0%d", "text": "Text %[2]d"}`+"\n", id, n)
	}
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"other reviews":      {[]string{first, "id,date,text\n" + others}, "--source or --id-prefix"},
		"without dates":      {[]string{"id,text\n71,A\n72,B", "id,text\n71,C\n72,D"}, "--source or --id-prefix"},
		"within one file":    {[]string{first + others}, "--id-column none"},
		"messages that edit": {[]string{message("a", 1) + message("b", 2), message("a", 3) + message("b", 4)}, ""},
		"the same again":     {[]string{first, first}, ""},
		"edits":              {[]string{first, "id,date,text\n71,2026-01-05,E\n72,2026-01-06,F"}, ""},
		"few that move":      {[]string{first, "id,date,text\n73,2026-01-07,C\n74,2026-01-08,D\n" + others}, ""},
		"another source":     {[]string{first, "id,date,text,source\n" + strings.ReplaceAll(others, "\n", ",app\n")}, ""},
		"a log of changes":   {[]string{`{"id":"a","text":"A"}` + "\n" + `{"id":"a","text":"B"}` + "\n" + `{"id":"a","text":"C"}`}, ""},
	} {
		var files []*File
		for _, content := range c.files {
			f, err := open(t, "-", content, Options{})
			testenv.Check(t, err)
			files = append(files, f)
		}
		if err := CheckIDs(
			files,
		); (err == nil) != (c.want == "") ||
			err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
