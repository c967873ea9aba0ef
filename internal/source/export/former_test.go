package export

import (
	"bytes"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"opine/internal/testenv"
)

// expectMoved compares the ids of a file's rows with those of a CSV file, and their former ids with those of
// another that spells its values as release 0.1.0 read them.
func expectMoved(t *testing.T, rows []Row, shown, misread string) {
	t.Helper()
	now, before := read(t, "a.csv", shown, Options{}), read(t, "a.csv", misread, Options{})
	expect(t, rows, summary(now)...)
	for i, row := range rows {
		former := before[i].ID
		if former == row.ID {
			former = ""
		}
		if row.ID != now[i].ID || row.Origin.FormerID != former {
			t.Errorf("line %d has the id %q, formerly %q; want %q and %q", row.Line, row.ID, row.Origin.FormerID,
				now[i].ID, former)
		}
	}
}

func TestAWorkbooksNumbersGiveTheIDsOfTheSameRowsInCSV(t *testing.T) {
	for misread, shown := range map[string]string{
		"id,text,rating,version\n1.2345678E7,Good,4.0,4.0999999999999996\n1004.0,Stale,2.0,5.0": "id,text,rating," +
			"version\n12345678,Good,4,4.1\n1004,Stale,2,5",
		"sku,text\n1.2345678E7,Good\n1.2345678E7,Good\n1004.0,Good": "sku,text\n12345678,Good\n12345678,Good\n1004,Good",
	} {
		// Numbers are written as formulas, whose tags are then made those of values.
		numbers := strings.NewReplacer("\n1", "\n=1", ",4", ",=4", ",2", ",=2", ",5", ",=5").Replace(misread)
		book := replaced(t, replaced(t, workbook(t, "Jan\n"+numbers), ` t="str"`, ""), "f>", "v>")
		expectMoved(t, read(t, "a.xlsx", book, Options{}), shown, misread)
	}
}

func TestUnsignedIDsAreKeptAndNameThoseThatTheyHad(t *testing.T) {
	type wide struct {
		ID   uint64
		Text string
	}
	type narrow struct {
		ID   uint32
		Text string
	}
	var mixed, upper bytes.Buffer
	testenv.Check(t, parquet.Write(&mixed, []wide{{1<<64 - 2, "Good"}, {1004, "Stale"}}))
	expectMoved(t, read(t, "a.parquet", mixed.String(), Options{}),
		"id,text\n18446744073709551614,Good\n1004,Stale", "id,text\n-2,Good\n1004,Stale")
	// With no id above 0, the column was taken for row numbers.
	testenv.Check(t, parquet.Write(&upper, []narrow{{1<<32 - 2, "Good"}, {1<<32 - 3, "Good"}}))
	expectMoved(t, read(t, "a.parquet", upper.String(), Options{}),
		"id,text\n4294967294,Good\n4294967293,Good", "text\nGood\nGood")
	expectMoved(t, read(t, "a.csv", "id,text\n-7,Good\n-9,Good", Options{}), "review id,text\n-7,Good\n-9,Good",
		"text\nGood\nGood")
}

func TestAnIDThatIsStoredAsAFormulaIsThatText(t *testing.T) {
	book := replaced(t, workbook(t, "Jan\nid,text\n=\"0071\",Good\n=\"0072\",Stale"), "</f>", "</f><v>0</v>")
	expectMoved(t, read(t, "a.xlsx", book, Options{}), "id,text\n0071,Good\n0072,Stale", "text\nGood\nStale")
}
