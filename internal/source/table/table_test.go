package table

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"opine/internal/testenv"
)

// read returns the header and then each row, with its line if numbered is set.
func read(t *testing.T, name, content string, options Options, numbered bool) ([]string, error) {
	t.Helper()
	table, err := Open(t.Context(), name, iotest.HalfReader(strings.NewReader(content)), options)
	if err != nil {
		return nil, err
	}
	defer table.Close()
	lines := []string{strings.Join(table.Header, "|")}
	for row, err := range table.Rows() {
		if err != nil {
			return lines, err
		}
		line := strings.Join(row.Cells, "|")
		if row.Err != nil {
			line = "rejected"
		}
		if numbered {
			line = fmt.Sprint(row.Line, " ", line)
		}
		lines = append(lines, line)
	}
	return lines, nil
}

func expect(t *testing.T, name, content string, options Options, want ...string) {
	t.Helper()
	got, err := read(t, name, content, options, true)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
	}
}

func gzipOf(t *testing.T, content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, content)
	testenv.Check(t, errors.Join(err, w.Close()))
	return out.String()
}

func zipOf(t *testing.T, content string, names ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range names {
		file, err := w.Create(name)
		testenv.Check(t, err)
		_, err = io.WriteString(file, content)
		testenv.Check(t, err)
	}
	testenv.Check(t, w.Close())
	return out.String()
}

// workbook has an empty first sheet, and then the rows in a sheet named Data.
func workbook(t *testing.T, rows ...[]any) string {
	book := excelize.NewFile()
	defer book.Close()
	_, err := book.NewSheet("Data")
	testenv.Check(t, err)
	for i, row := range rows {
		testenv.Check(t, book.SetSheetRow("Data", fmt.Sprint("A", i+1), &row))
	}
	out, err := book.WriteToBuffer()
	testenv.Check(t, err)
	return out.String()
}

func parquetOf[T any](t *testing.T, rows ...T) string {
	var out bytes.Buffer
	testenv.Check(t, parquet.Write(&out, rows, parquet.MaxRowsPerRowGroup(1), parquet.Compression(&parquet.Snappy)))
	return out.String()
}

func TestATableIsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "said,stars,size\n\"Café, \"\"good\"\"\",4,L\n\"Two\nlines\",2,\n"
	const lines = `{"said":"Café, \"good\"","stars":4,"size":"L"}` + "\n" + `{"stars":2,"Said":"Two\nlines"}` + "\n"
	type record struct {
		Said  string  `parquet:"said"`
		Stars int     `parquet:"stars"`
		Size  *string `parquet:"size"`
	}
	separated := func(mark string) string {
		return strings.ReplaceAll(strings.ReplaceAll(clean, ",", mark), "Café"+mark, "Café,")
	}
	array := "[\n" + strings.Replace(lines, "\n", ",\n", 1) + "]"
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(separated("\t"))
	western, _ := charmap.Windows1252.NewEncoder().String(clean)
	sheet := workbook(t, []any{"Report"}, nil, []any{"said", "stars", "size"}, []any{`Café, "good"`, 4, "L"},
		nil, []any{"Two\nlines", 2})
	columns := parquetOf(t, record{`Café, "good"`, 4, new("L")}, record{"Two\nlines", 2, nil})
	for name, content := range map[string]string{
		"clean":                   clean,
		"semicolons":              separated(";"),
		"tabs":                    separated("\t"),
		"bars":                    separated("|"),
		"spaces after commas.csv": strings.ReplaceAll(clean, "\",", "\", "),
		"declared separator":      "sep=;\n" + separated(";"),
		"byte order mark":         "\uFEFF" + clean,
		"UTF-16":                  utf16,
		"windows-1252":            western,
		"CRLF":                    strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                      strings.ReplaceAll(clean, "\n", "\r"),
		"CRCRLF":                  strings.NewReplacer("o\n", "o\n", "\n", "\r\r\n").Replace(clean),
		"no last newline":         strings.TrimSpace(clean),
		"empty rows":              "\n,,\n" + strings.Replace(clean, "L\n", "L\n\n , ,\n", 1) + ",,\n\n",
		"title":                   "Report for March\nBy:,\n\n" + clean,
		"padded title":            "Report,,\n,,\n" + clean,
		"header again":            strings.Replace(clean, "L\n", "L\nsaid,stars,size\n", 1),
		"gzip":                    gzipOf(t, clean),
		"zip":                     zipOf(t, clean, "a.csv", "__MACOSX/._a.csv"),
		"JSON lines":              lines,
		"JSON lines with CRLF":    "\uFEFF\r\n" + strings.ReplaceAll(lines, "\n", "\r\n\r\n"),
		"JSON array":              array,
		"JSON objects over lines": strings.ReplaceAll(lines, `{"`, "{\n  \""),
		"JSON in an object":       `{"data": {"items": ` + array + "}}",
		"Excel":                   sheet,
		"Excel in gzip":           gzipOf(t, sheet),
		"Parquet":                 columns,
		"Parquet in gzip":         gzipOf(t, columns),
	} {
		var options Options
		if name == "windows-1252" {
			options.Encoding = name
		}
		got, err := read(t, name, content, options, false)
		if diff := cmp.Diff([]string{"said|stars|size", `Café, "good"|4|L`, "Two\nlines|2|"}, got); err != nil ||
			diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestRowsKnowTheirLines(t *testing.T) {
	expect(t, "a.csv", "Title\n\na,b\n\"1\n\n2\",x\n\n5\" wide,\"y\nz\"\n\"a \\\"b\\\" c\",w\nq,v\n\"r\",u", Options{},
		"a|b", "4 1\n\n2|x", "8 5\" wide|y\nz", "10 rejected", "11 q|v", "12 r|u")
	expect(t, "a.tsv", "a\tb\tc\n\t\"Quiet\" it is not\t\n\n\"Meh\tx\ty", Options{},
		"a|b|c", `2 |"Quiet" it is not|`, `4 "Meh|x|y`)
	expect(t, "a.json", "[\n{\"a\":\n1},\n\n null, {\"a\": 2}]", Options{}, "a", "2 1", "5 rejected", "5 2")
	expect(t, "a.jsonl", "{\"a\": 1\n\n{\"a\": 2}\n[]\n{\"a\": \"\xe9\"}\n{\"a\": NaN}", Options{}, "a", "1 rejected",
		"3 2", "4 rejected", "5 rejected", "6 ")
	expect(t, "a.xlsx", workbook(t, nil, []any{"a", "b"}, nil,
		[]any{"x", time.Date(2025, 3, 4, 12, 0, 0, 0, time.UTC)}), Options{}, "a|b", "4 x|45720.5")
}

func TestAnOverlongRowCostsOnlyItself(t *testing.T) {
	long := strings.Repeat("x", MaxRowBytes+100)
	expect(t, "a.csv", "a,b\nc,d\n"+long+"\ne,f\n"+long, Options{}, "a|b", "2 c|d", "3 rejected", "4 e|f", "5 rejected")
	if _, err := read(t, "a.json", `["`+long+long+`"]`, Options{}, false); !errors.Is(err, ErrLongRow) {
		t.Errorf("got %v", err)
	}
}

func TestParquetTypesAreSpeltAsPeopleWouldWriteThem(t *testing.T) {
	at := time.Date(2025, 3, 4, 10, 0, 0, 0, time.UTC)
	type user struct{ Name string }
	nanos := uint64(10 * time.Hour)
	content := parquetOf(t, struct {
		At    time.Time `parquet:"at,timestamp(microsecond)"`
		Day   int32     `parquet:"day,date"`
		Spark deprecated.Int96
		Score int64   `parquet:"score,decimal(1:10)"`
		Float float32 `parquet:"float"`
		Big   float64 `parquet:"big"`
		User  user
		Tags  []string `parquet:"tags,list"`
	}{
		at, 20151, deprecated.Int96{uint32(nanos), uint32(nanos >> 32), 2460739}, 45, 8.3, 1741082400000, user{"Ann"},
		[]string{"a", "b"},
	})
	expect(t, "a.parquet", content, Options{}, "at|day|Spark|score|float|big|User.Name|tags",
		"1 2025-03-04T10:00:00Z|2025-03-04|2025-03-04T10:00:00|4.5|8.3|1741082400000|Ann|a\nb")
}

func TestWhatIsNoTableIsRefusedWithItsCause(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String("a,b\nc,d\n")
	packed := gzipOf(t, "a,b\n"+strings.Repeat("c,d\n", 1000))
	for content, want := range map[string]string{
		utf16:                                 "--encoding utf-16le",
		"qualit\xe9,b\nc,d\n":                 "--encoding windows-1252",
		"a,b\nc,d\n\"open,w\nq,v\n\"r\",u":    "line 3: the row has a quote that is not closed",
		"a,b\nc,d\ne,\"open\nq,v":             "Try: mend that line",
		oldOffice + "rest":                    "save it as .xlsx",
		"<!DOCTYPE html><p>Sign in</p>":       "a web page",
		"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR": "it is not CSV",
		zipOf(t, "a", "a.csv", "b.csv"):       "an archive of 2 files",
		workbook(t, []any{"a"})[:500]:         "cut short",
		workbook(t):                           "every sheet",
		packed[:len(packed)-10]:               "cut short",
		"// export\n[\n {\n  \"a\": 1\n }\n]": "not valid",
		parquetMark + "rest":                  "cannot be read as Parquet",
		"[{\"a\": 1},\n{\"a\": ":              "cut short at line",
		"[{\"a\": 1},\n{\"a\": 2},\n{a}]":     "line 2: the JSON here or in the next value is not valid",
	} {
		if _, err := read(t, "a.csv", content, Options{}, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, want %q", content, err, want)
		}
	}
	if _, err := read(t, "a", workbook(t, []any{"a"}), Options{Sheet: "b"}, false); err == nil ||
		!strings.Contains(err.Error(), `(found: ["Data"])`) {
		t.Errorf("got %v", err)
	}
}

func TestAPipeLeavesNoFileBehindAndReadingCanBeInterrupted(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	ctx, cancel := context.WithCancel(t.Context())
	table, err := Open(ctx, "-", bytes.NewBufferString("a,b\nc,d\n"), Options{})
	testenv.Check(t, err)
	defer table.Close()
	cancel()
	for _, err = range table.Rows() {
		break
	}
	if left, _ := os.ReadDir(dir); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got %v, and the files %v", err, left)
	}
}

func TestOnlyTextThatIsNotUTF8AndHasNoMarkNeedsItsEncodingNamed(t *testing.T) {
	const content = "id,text\n1,Fine\n2,Café leaks\n"
	windows, _ := charmap.Windows1252.NewEncoder().String(content)
	marked, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
	unmarked, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String("id,text\n1,Fine\n")
	for file, want := range map[string]bool{
		content: false, gzipOf(t, content): false, marked: false,
		windows: true, gzipOf(t, windows): true, unmarked: true,
	} {
		if got := NeedsEncoding(t.Context(), "a.csv", strings.NewReader(file)); got != want {
			t.Errorf("%q: %v", file, got)
		}
	}
}
