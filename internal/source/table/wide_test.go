package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"opine/internal/testenv"
)

func knowsText(name string) Familiarity {
	if name == "text" {
		return Essential
	}
	return Unfamiliar
}

func TestAWideFileKeepsItsLastColumnOrIsRefused(t *testing.T) {
	options := Options{Names: knowsText}
	wide := func(name string, columns int) string {
		var header strings.Builder
		for i := range columns - 1 {
			fmt.Fprintf(&header, name, i)
		}
		gap := strings.Repeat(",", columns-1)
		return header.String() + "text\n" + gap + "Good\n" + gap + "Stale\n"
	}
	var object strings.Builder
	for i := range 40_000 {
		fmt.Fprintf(&object, `"answer %d": null, `, i)
	}
	for name, content := range map[string]string{
		"a.csv":       wide("answer %d,", 40_000),
		"wrapped.csv": wide("\"answer\n%d\",", 40_000),
		"widest.csv":  wide("q%d,", maxWidth),
		"a.jsonl":     "{" + object.String() + `"text": "Good"}` + "\n" + `{"text": "Stale"}`,
	} {
		got, err := read(t, name, content, options, false)
		if err != nil || len(got) != 3 || !strings.HasSuffix(got[0], "|text") || !strings.HasSuffix(got[2], "|Stale") {
			t.Errorf("%s: got %.40q, %v", name, got, err)
		}
	}
	if _, err := read(t, "a.csv", wide("q%d,", maxWidth+1), options, false); err == nil ||
		!strings.Contains(err.Error(), "limit of 65536 columns") {
		t.Errorf("got %v", err)
	}
}

func TestAFileWithNoLineBreakIsRefused(t *testing.T) {
	content := strings.Repeat("Good tea, ", 2_000_000)
	if _, err := read(t, "a.csv", content, Options{}, false); !errors.Is(err, ErrLongRow) {
		t.Errorf("got %v", err)
	}
	expect(t, "a.txt", content, Options{}, "text", "1 rejected")
	// Within the limit it is a header, whose name must be short enough to be matched against many patterns.
	expect(t, "a.csv", strings.Repeat("x", 1<<20), Options{}, strings.Repeat("x", 4<<10))
}

// handMade returns a workbook with this XML for its rows and its shared texts.
func handMade(t *testing.T, rows, texts string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, content := range map[string]string{
		"_rels/.rels":                `<Relationships/>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Target="a.xml"/></Relationships>`,
		"xl/workbook.xml":            `<workbook><sheets><sheet name="Data" id="a"/></sheets></workbook>`,
		"xl/a.xml":                   `<worksheet><sheetData>` + rows + `</sheetData></worksheet>`,
		"xl/sharedStrings.xml":       `<sst>` + texts + `</sst>`,
	} {
		part, err := w.Create(name)
		testenv.Check(t, err)
		_, err = io.WriteString(part, content)
		testenv.Check(t, err)
	}
	testenv.Check(t, w.Close())
	return out.String()
}

func textCell(place, text string) string {
	return fmt.Sprintf(`<c r="%s" t="inlineStr"><is><t>%s</t></is></c>`, place, text)
}

func TestACellInTheLastColumnWidensNoRow(t *testing.T) {
	row := func(text, far string) string {
		return "<row>" + textCell("A1", text) + textCell("XFD1", far) + "</row>"
	}
	for rows, want := range map[string]string{
		row("text", "stray") + row("Good", "") + row("Stale", ""): "text,Good,Stale",
		row("text", "") + row("Good", "stray") + row("Stale", ""): "text,Good,Stale",
		row("text", "far") + row("Good", "a") + row("Stale", "b"): "text|far,Good|a,Stale|b",
	} {
		got, err := read(t, "a.xlsx", handMade(t, rows, ""), Options{Names: knowsText}, false)
		if err != nil || strings.Join(got, ",") != want {
			t.Errorf("got %.40q, %v, want %s", got, err, want)
		}
	}
}

func TestACellIsReadAsExcelShowsIt(t *testing.T) {
	const texts = `<si><r><rPr><b/></rPr><t>Good</t></r><r><t> tea_x000D__x005F_x0041_</t></r><rPh><t>no</t></rPh></si>`
	for content, want := range map[string]string{
		`<c><v>1.2345678E7</v></c>`:                "12345678",
		`<c t="n"><v>4.0999999999999996</v></c>`:   "4.1",
		`<c><v>4.0</v></c>`:                        "4",
		`<c><v>0.30000000000000004</v></c>`:        "0.3",
		`<c><v>1.234567890123456E15</v></c>`:       "1234567890123456",
		`<c><v>1234567890123456789</v></c>`:        "1234567890123456789",
		`<c><v>1.2345678901234568E17</v></c>`:      "1.2345678901234568E17",
		`<c><f>A1*2</f><v>1.0E7</v></c>`:           "10000000",
		`<c t="str"><v>4.10</v></c>`:               "4.10",
		`<c t="inlineStr"><is><t>1E5</t></is></c>`: "1E5",
		`<c t="s"><v>0</v></c>`:                    "Good tea\r_x0041_",
	} {
		book := handMade(t, "<row>"+textCell("A1", "text")+"</row><row>"+content+"</row>", texts)
		expect(t, "a.xlsx", book, Options{Names: knowsText}, "text", "2 "+want)
	}
}

func TestALargeWorkbookHasNoTemporaryFileThatAKillCouldLeave(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	rows, texts := "<row>"+textCell("A1", "text")+"</row>", ""
	long := strings.Repeat("x", textsInMemory/4)
	for i := range 9 {
		rows += fmt.Sprintf(`<row><c t="s"><v>%d</v></c></row>`, i)
		texts += fmt.Sprintf("<si><t>%d%s</t></si>", i, long)
	}
	table, err := Open(t.Context(), "a.xlsx", strings.NewReader(handMade(t, rows, texts)), Options{Names: knowsText})
	testenv.Check(t, err)
	defer table.Close()
	count := 0
	for row, err := range table.Rows() {
		left, _ := os.ReadDir(dir)
		if err != nil || row.Cell(0) != fmt.Sprint(count, long) || len(left) > 0 {
			t.Fatalf("row %d is %.10q, %v, beside the files %v", count, row.Cells, err, left)
		}
		count++
	}
	if count != 9 {
		t.Errorf("read %d rows", count)
	}
}

func TestUnsignedParquetNumbersAreNeverNegative(t *testing.T) {
	content := parquetOf(t, struct {
		Wide   uint64
		Narrow uint32
		Signed int64
		Single float32
	}{1<<64 - 2, 1<<32 - 2, -2, 12345678})
	expect(t, "a.parquet", content, Options{}, "Wide|Narrow|Signed|Single",
		"1 18446744073709551614|4294967294|-2|12345678")
}
