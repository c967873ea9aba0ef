package export

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const underTwoRows = "31,2026-01-05,4,Nice,The broth was rich.\n57,2026-01-16,2,Slow,The wait was long."

func TestAHeaderOfTwoRowsGivesWhatItsOneRowOfNamesGives(t *testing.T) {
	const names = "id,date,rating,title,text\n"
	want := summary(read(t, "a.csv", names+underTwoRows, Options{}))
	for _, header := range []string{
		"Meta,,Review,,\n" + names,
		names + "Review ID,Date of review,Stars (1-5),Headline,What the customer wrote.\n",
		names + "Nummer,Datum,Sterne,Titel,Text\n",
		names + "No.,When did you come?,How were we?,In a word,Why?\n",
		names + "int,date,int,string,string\n",
		names + ",(UTC),(1-5),,\n",
		names + names,
	} {
		_, secondRow, _ := strings.Cut(header, names)
		for name, content := range map[string]string{
			"a.csv":      header + underTwoRows,
			"joined.csv": header + strings.Replace(underTwoRows, "\n", "\n"+names+secondRow, 1),
			"a.xlsx":     workbook(t, "All\n"+header+underTwoRows, "Totals\nMonth,Stars,\n,low,high\n1,2,4\n2,1,5"),
		} {
			if diff := cmp.Diff(want, summary(read(t, name, content, Options{}))); diff != "" {
				t.Errorf("%s with %q (-want +got):\n%s", name, header, diff)
			}
		}
	}
}

// Beside the second row's "Nummer", the release did not see that the ids only number the rows.
func TestAFileWithTwoRowsOfHeaderDoublesNothingThatTheReleaseLoaded(t *testing.T) {
	const file = "id,rating,text\nNummer,Sterne,Text\n1,4,The broth was rich.\n2,2,The wait was long."
	d := newDatabase()
	for _, row := range read(t, "a.csv", strings.Replace(file, "Nummer,Sterne,Text\n", "", 1),
		Options{Columns: map[Role][]string{ID: {"id"}}}) {
		d.storeAsReleased(row.Review)
	}
	before := d.reviews()
	d.publish(t, read(t, "a.csv", file, Options{}))
	if diff := cmp.Diff(before, d.reviews()); diff != "" || len(before) != 2 {
		t.Errorf("(-the release's +now):\n%s", diff)
	}
}

func TestColumnsThatAreNamedPartlyInEachOfTwoRowsStopTheFile(t *testing.T) {
	for _, header := range []string{
		"id,date,rating,Review,\n,,,title,text\n",
		"id,date,Review,,\n,,rating,title,text\n",
		"id,date,Said,,\n,,rating,title,text\n",
		"Review,Review,Review,Review,Review\nid,date,rating,title,text\n",
		"Review,,,Comment,\nno,when,how,short,long\n",
	} {
		for _, content := range []string{header + underTwoRows, workbook(t, "All\n"+header+underTwoRows)} {
			_, err := open(t, "-", content, Options{})
			if err == nil || !strings.Contains(err.Error(), "its header has two rows, on lines 1 and 2") {
				t.Errorf("%q gave %v", header, err)
			}
		}
	}
}

func TestAnOddFirstReviewOrATitleIsNoRowOfTheHeader(t *testing.T) {
	for _, start := range []string{
		"date,rating,title,text\nn/a,,Product,Broke at once",
		"date,rating,title,text\nunknown,unrated,Bad,It broke at once.",
		"date,rating,title,text\n,unrated,Bad,Broke at once",
		"date,rating,title,text\n2026-01-04,five,Review,Product",
		"Product:,Kettle\n,rating,title,text\n2026-01-04,1,Bad,Broke at once",
	} {
		content := start + "\n2026-01-05,4,Nice,The broth was rich.\n2026-01-16,2,Slow,The wait was long."
		if rows := read(t, "a.csv", content, Options{}); len(rows) != 3 {
			t.Errorf("%q gave %q", start, summary(rows))
		}
	}
}
