package export

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"

	"opine/internal/testenv"
)

// expectID compares with the id that release 0.1.0 gave the row.
func expectID(t *testing.T, row Row, want string) {
	t.Helper()
	if row.ID != want {
		t.Errorf("%q has the id %s, and was stored as %s", row.Text, row.ID, want)
	}
}

func TestTextStoredAsAFormulaIsThatTextUnderItsOldID(t *testing.T) {
	book := workbook(t, "Jan\nrating,text\n4,Good tea\n1,=( the screen broke")
	rows := read(t, "a.xlsx", book, Options{})
	expect(t, rows, "*|Good tea||4/5|null|||", "*|=( the screen broke||1/5|null|||")
	expectID(t, rows[1], "442fe834460302b185190c6c-1")
	rows = read(t, "a.xlsx", replaced(t, book, "</f>", "</f><v>0</v>"), Options{})
	expect(t, rows[1:], "*|=( the screen broke||1/5|null|||")
	expectID(t, rows[1], "2b32895e818a1fbd000aa817-1")
}

func TestANamedZoneMovesTheTimeAndNotTheID(t *testing.T) {
	rows := read(t, "a.csv", "text,date\nGood,2025-03-04 23:00:00 America/Los_Angeles\n"+
		"Fine,2025-03-04 23:00:00 America/Atlantis", Options{})
	expect(t, rows, "*|Good|||2025-03-05T07:00:00Z|||", "*|Fine|||null|||")
	expectID(t, rows[0], "c979ffc18d2bf69fde19ff2e-1")
	expectID(t, rows[1], "42b1e439d0dab16ee5cf98d4-1")
}

func TestParquetTimesAreInTheFilesZoneAndMidnightsAreDays(t *testing.T) {
	type int96 struct {
		Text string
		Date deprecated.Int96
	}
	type timestamp struct {
		Text string
		Date time.Time `parquet:"Date,timestamp(microsecond)"`
	}
	at := func(hour time.Duration) deprecated.Int96 {
		nanos := uint64(hour * time.Hour)
		return deprecated.Int96{uint32(nanos), uint32(nanos >> 32), 2460739}
	}
	var times, days, stamps bytes.Buffer
	testenv.Check(t, parquet.Write(&times, []int96{{"Good", at(23)}, {"Fine", at(0)}}))
	testenv.Check(t, parquet.Write(&days, []int96{{"Good", at(0)}}))
	testenv.Check(t, parquet.Write(&stamps, []timestamp{{"Good", time.Date(2025, 3, 4, 0, 0, 0, 0, time.UTC)}}))
	options := Options{Zone: time.FixedZone("", -8*3600)}
	rows := read(t, "a.parquet", times.String(), options)
	expect(t, rows, "*|Good|||2025-03-05T07:00:00Z|||", "*|Fine|||2025-03-04T08:00:00Z|||")
	expectID(t, rows[0], "c979ffc18d2bf69fde19ff2e-1")
	for _, content := range []string{days.String(), stamps.String()} {
		rows = read(t, "a.parquet", content, options)
		expect(t, rows, "*|Good|||2025-03-04|||")
		expectID(t, rows[0], "77236ad13bd77262d20597c9-1")
	}
}

func TestASourceWithFewRatingsTakesTheScaleOfTheColumn(t *testing.T) {
	file := "source,Would you recommend us?,text\n" + strings.Repeat("web,9,Good\nweb,8,Good\n", 20) +
		strings.Repeat("shop,4,Good\n", 8) + "Google,5,Great\nphone,5,Fair\nmail,0,Awful"
	rows := read(t, "a.csv", file, Options{})
	expect(t, rows[47:], "*|Good||4/5|null||shop|", "*|Great||5/5|null||Google|", "*|Fair||5/10|null||phone|",
		"*|Awful||0/10|null||mail|")
	expectID(t, rows[49], "5a43ae6081abc8081f04960d-1")
	expectID(t, rows[50], "3c254cd1977e957dbd4496e4-1")
	rows = read(t, "a.csv", "source,rating,text\nBooking.com,9,Good\nshop,5,Great", Options{})
	expect(t, rows[1:], "*|Great||5/5|null||shop|")
}
