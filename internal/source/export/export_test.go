package export

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"opine/internal/source/field"
	"opine/internal/testenv"
)

func open(t testing.TB, name, content string, options Options) (*File, error) {
	f, err := Open(t.Context(), name, strings.NewReader(content), options)
	if err == nil {
		t.Cleanup(func() { testenv.Check(t, f.Close()) })
	}
	return f, err
}

func read(t testing.TB, name, content string, options Options) (rows []Row) {
	t.Helper()
	f, err := open(t, name, content, options)
	testenv.Check(t, err)
	for row, err := range f.Rows() {
		testenv.Check(t, err)
		rows = append(rows, row)
	}
	if len(rows) != f.Len() {
		t.Errorf("read %d rows of %d", len(rows), f.Len())
	}
	return rows
}

var derived = regexp.MustCompile(`^[0-9a-f]{24}(-\d+)?$`)

// summary writes rows as testdata/layouts.txt does.
func summary(rows []Row) (lines []string) {
	for _, r := range rows {
		if r.Err != nil {
			lines = append(lines, fmt.Sprintf("line %d: %v", r.Line, r.Err))
			continue
		}
		var rating, when string
		if r.Rating != nil {
			rating = fmt.Sprint(*r.Rating, "/", r.Scale())
		}
		if spelt, _ := json.Marshal(r.Time); r.Time.Precision != "" {
			when = strings.Trim(string(spelt), `"`)
		}
		var attributes []string
		for _, name := range slices.Sorted(maps.Keys(r.Attributes)) {
			attributes = append(attributes, name+"="+r.Attributes[name])
		}
		lines = append(lines, strings.Join([]string{
			derived.ReplaceAllString(r.ID, "*"), strings.ReplaceAll(r.Text, "\n", `\n`), r.Title, rating, when,
			r.Product, r.Source, strings.Join(attributes, " "),
		}, "|"))
	}
	return lines
}

func expect(t *testing.T, rows []Row, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, summary(rows)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

type layout struct {
	name, content string
	want          []string
}

func layouts(t testing.TB) []layout {
	return slices.Concat(layoutsIn(t, "testdata/layouts.txt"), layoutsIn(t, "testdata/by-content.txt"),
		layoutsIn(t, "testdata/more-layouts.txt"))
}

func layoutsIn(t testing.TB, path string) (all []layout) {
	file, err := os.ReadFile(path)
	testenv.Check(t, err)
	for _, block := range strings.Split(string(file), "\n== ")[1:] {
		name, rest, _ := strings.Cut(block, "\n")
		parts := strings.Split(strings.TrimSuffix(rest, "\n"), "\n-> ")
		all = append(all, layout{name, parts[0] + "\n", parts[1:]})
	}
	return all
}

func TestRealLayoutsAreReadWithNoFlag(t *testing.T) {
	for _, l := range layouts(t) {
		t.Run(l.name, func(t *testing.T) {
			expect(t, read(t, l.name, l.content, Options{}), l.want...)
			if l.name != "one-column.csv" { // Only its name tells it from plain text.
				expect(t, read(t, "-", l.content, Options{}), l.want...)
			}
		})
	}
}

func TestNamesAreKnownInAnyCase(t *testing.T) {
	for _, l := range layouts(t) {
		header, rest, _ := strings.Cut(l.content, "\n")
		if strings.HasSuffix(l.name, "sv") && !strings.HasPrefix(l.name, "headless") {
			t.Run(l.name, func(t *testing.T) {
				expect(t, read(t, l.name, strings.ToUpper(header)+"\n"+rest, Options{}), l.want...)
				expect(t, read(t, l.name, strings.ToLower(header)+"\n"+rest, Options{}), l.want...)
			})
		}
	}
}

func TestFlagsOverrideEachField(t *testing.T) {
	const file = "n,msg,more,text,pts,when?,rating,item,Land,size\n1,Good,Very,Thanks,4,03/04/2025 00:30,1,K-7,DE,L\n"
	options := Options{
		Columns:   map[Role][]string{ID: {"n"}, Text: {"MSG,3"}, Rating: {"pts"}, Title: {"none"}, Product: {"item"}},
		Keep:      []string{"country=Land", "size"},
		Source:    "shop",
		IDPrefix:  "a-",
		RatingMax: 6,
		DateOrder: field.DayFirst,
		Zone:      time.FixedZone("", 3600),
	}
	expect(t, read(t, "a.csv", file, options), `a-1|Good\nVery||4/6|2025-04-02T23:30:00Z|K-7|shop|country=DE size=L`)
	options = Options{
		Columns: map[Role][]string{Rating: {"none"}, Time: {"none"}}, Keep: []string{"*"}, Product: "Kettle",
	}
	expect(t, read(t, "a.csv", "text,stars,date,size\nGood,4,2025-03-04,L\n", options),
		"*|Good|||null|Kettle||date=2025-03-04 size=L stars=4")
	options = Options{Columns: map[Role][]string{Text: {"2"}, Rating: {"1"}}}
	expect(t, read(t, "a.csv", "4,Good tea\n2,Stale\n", options), "*|Good tea||4/5|null|||", "*|Stale||2/5|null|||")
}

func TestAFileThatCannotBeReadRightIsRefusedWithItsCause(t *testing.T) {
	for content, want := range map[string]string{
		"id,msg,stars\n1,Good,4\n":                                       "no column looks like review text (found: id, msg, stars)",
		"stars,reply,owner response\n4,Thank you so much,Come back soon": "no column looks like review text",
		"sku,description,price\nK-7,A steel kettle with a spout,9\n":     "no column looks like review text",
		`"id,text,stars"` + "\n" + `"1,""Good, cheap"",4"`:               "each whole row quoted into one cell",
		"id,text,stars\n1,Good,4\n" + `"2,""Good, cheap"",4"`:            "each whole row quoted into one cell",
		`"id;text;stars",,` + "\n" + `"1;""Good"";4",,`:                  "each whole row quoted into one cell",
		"4,Good tea\n2,Stale\n":                                          "(found: column 1, column 2)",
		"\"a\x1b[2J\",b\nx,y\n":                                          `(found: "a\x1b[2J", b)`,
		"text,date\nGood,03/04/2025\nStale,04/05/2025\n": "\"03/04/2025\" on line 2 could have its " +
			"day or its month first, and no other date decides\nTry: --date-order",
		"text,date\nGood,21/03/2025\nStale,03/21/2025\n": "--date-order",
	} {
		if _, err := open(t, "a.csv", content, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", content, err)
		}
	}
	const american = "text,date\nA,03/04/2025\nB,03/21/2025\nC,03/22/2025\n"
	if _, err := open(t, "a.csv", american, Options{DateOrder: field.DayFirst}); err == nil ||
		!strings.Contains(err.Error(), "Try: this file without --date-order") {
		t.Errorf("the wrong order gave %v", err)
	}
	if _, err := open(t, "a.csv", "text,rating\nA,9\nB,10\nC,5\n", Options{RatingMax: 5}); err == nil ||
		!strings.Contains(err.Error(), "Try: this file without --rating-max") {
		t.Errorf("the wrong scale gave %v", err)
	}
	_, err := open(t, "a.csv", "id,my msg\n1,Good tea\n", Options{})
	if noText, _ := errors.AsType[NoTextError](err); noText.Likeliest != "'my msg'" {
		t.Errorf("got %#v", err)
	}
	_, err = open(t, "a.csv", "text,b\nGood,1\n", Options{Columns: map[Role][]string{Rating: {"c"}}})
	if err == nil ||
		err.Error() != `--rating-column: there is no column "c" (found: text, b)` {
		t.Errorf("got %v", err)
	}
}

func TestWhatOnlyALateRowShowsHoldsForTheFirst(t *testing.T) {
	early := strings.Repeat(`{"overall": 4, "date": "03/04/2025"}`+"\n", 2*sampleRows)
	late := strings.Repeat(`{"overall": 9, "date": "21/04/2025", "reviewText": "Good"}`+"\n", sampleRows)
	rows := read(t, "a.json", early+late, Options{})
	expect(t, []Row{rows[0], rows[len(rows)-1]}, "*|||4/10|2025-04-03|||", "*|Good||9/10|2025-04-21|||")
}

func TestAnUnreadableDateOrRatingNeverDropsTheReview(t *testing.T) {
	const file = "text,rating,date\nA,Like,soon\nB,55,3 weeks ago\nC,4,\nD,0,2025-03\nE,5,2025-03-04\n"
	rows := read(t, "a.csv", file, Options{})
	expect(t, rows, "*|A|||null|||", "*|B|||null|||", "*|C||4/5|null|||", "*|D|||2025-03|||", "*|E||5/5|2025-03-04|||")
	for i, want := range []string{"cannot be read.*cannot be read", "--rating-max.*--exported-at", `^\[\]$`, `^\[\]$`} {
		if got := fmt.Sprint(rows[i].Unknown); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("row %d has unknown %s", i, got)
		}
	}
	rows = read(t, "a.csv", file, Options{ExportedAt: time.Date(2025, 3, 25, 12, 0, 0, 0, time.UTC)})
	expect(t, rows[1:2], "*|B|||2025-03-04|||")
}

func TestABadRowCostsOnlyItself(t *testing.T) {
	rows := read(t, "a.csv", strings.Join([]string{
		"id,text,rating,note",
		"a,Good,4",
		"b,Cut short",
		"c,Comma, unquoted,4,x",
		`d,"Not "doubled" here",4,`,
		`e,"Fine",3,`,
		"f,Caf\xe9,4,",
		strings.Repeat("g", 2000) + ",Long id,4,",
		"End of report,,,",
		"h,,,x",
	}, "\n"), Options{})
	expect(t, rows, "a|Good||4/5|null|||",
		`line 3: the row has 2 of the header's 4 cells, and ends before "rating"`,
		"line 4: the row has 5 cells, and the header 4: text with a separator in it needs quotes",
		`line 5: the row has a quote that is not closed, or one within quotes that is not doubled ("")`,
		"e|Fine||3/5|null|||",
		"line 7: the text is not UTF-8, so name its encoding, as in --encoding windows-1252",
		"line 8: the id has 2000 bytes, and the limit is 1024",
		"line 9: the row is no review: it has no text, and at most a note or a total",
		"h||||null|||")
}

func TestARowThatRunWouldRefuseIsRejected(t *testing.T) {
	rows := read(t, "a.csv", "id,text,product\na,Good,"+strings.Repeat("x", 5000), Options{})
	expect(t, rows, "line 2: the product has 5000 bytes, and the limit is 4096")
}

// Whatever the file, each of its rows is either rejected or a message that a topic's reader takes as it was meant.
func FuzzColumnMapping(f *testing.F) {
	for _, l := range layouts(f) {
		f.Add(l.name, l.content)
	}
	f.Fuzz(func(t *testing.T, name, content string) {
		file, err := open(t, name, content, Options{Keep: []string{"*"}[:len(name)%2]})
		if err != nil {
			return
		}
		file.Choices()
		rows := 0
		for row, err := range file.Rows() {
			testenv.Check(t, err)
			rows++
			if row.Err == nil {
				checkMessage(t, row)
			}
		}
		if rows != file.Len() {
			t.Fatalf("read %d rows of %d", rows, file.Len())
		}
	})
}
