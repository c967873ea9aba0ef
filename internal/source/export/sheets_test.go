package export

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"opine/internal/testenv"
)

// workbook makes a sheet of each text, whose first line is its name. Cells have commas between them, and
// one that starts with = is stored as a formula.
func workbook(t *testing.T, sheets ...string) string {
	book := excelize.NewFile()
	defer book.Close()
	for _, sheet := range sheets {
		lines := strings.Split(sheet, "\n")
		_, err := book.NewSheet(lines[0])
		testenv.Check(t, err)
		for row, line := range lines[1:] {
			for column, cell := range strings.Split(line, ",") {
				place := fmt.Sprintf("%c%d", 'A'+column, row+1)
				if formula, ok := strings.CutPrefix(cell, "="); ok {
					testenv.Check(t, book.SetCellFormula(lines[0], place, formula))
				} else {
					testenv.Check(t, book.SetCellStr(lines[0], place, cell))
				}
			}
		}
	}
	out, err := book.WriteToBuffer()
	testenv.Check(t, err)
	return out.String()
}

// replaced returns a workbook with a change to its XML.
func replaced(t *testing.T, book, old, with string) string {
	archive, err := zip.NewReader(strings.NewReader(book), int64(len(book)))
	testenv.Check(t, err)
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, part := range archive.File {
		from, err := part.Open()
		testenv.Check(t, err)
		content, err := io.ReadAll(from)
		testenv.Check(t, err)
		to, err := w.Create(part.Name)
		testenv.Check(t, err)
		_, err = io.WriteString(to, strings.ReplaceAll(string(content), old, with))
		testenv.Check(t, err)
	}
	testenv.Check(t, w.Close())
	return out.String()
}

func TestEverySheetWithReviewsIsRead(t *testing.T) {
	book := workbook(t, "Cover\nReviews\nMade for the board.",
		"Jan\ntext,rating,date\nGood,9,21/01/2025\nFine,8,22/01/2025",
		"Totals\nmonth,reviews\nJan,2",
		"Feb\nDate,Text,Rating\n03/02/2025,Poor,4",
		"Mar\nReview,Stars,Date,Product\nStale,2,2025-03-04,Tea")
	rows := read(t, "a.xlsx", book, Options{})
	expect(t, rows, "*|Good||9/10|2025-01-21|||", "*|Fine||8/10|2025-01-22|||", "*|Poor||4/10|2025-02-03|||",
		"*|Stale||2/5|2025-03-04|Tea||")
	var options Options
	options.Table.Sheet = "mar"
	alone, last := read(t, "a.xlsx", book, options), rows[len(rows)-1]
	if len(alone) != 1 || alone[0].ID != last.ID || last.Place() != `sheet "Mar" line 2` {
		t.Errorf("got %v alone, and %v with the others", alone, last)
	}
}

func TestAWorkbookThatWouldLoseReviewsIsRefused(t *testing.T) {
	const january = "Jan\nreview id,text,rating\n1,Good tea,4\n2,Stale tea,2\n3,Fine tea,3"
	book := workbook(t, january)
	for content, want := range map[string]string{
		workbook(t, january, "Replies\nto,comment\n1,Thank you so much"):            "Try: --sheet Jan",
		workbook(t, january, "More\n4,Cold tea,1\n5,Hot tea,5"):                     "Try: --sheet Jan",
		workbook(t, january, "Feb\nreview id,text,rating\n1,Cold tea,1"):            "Try: --id-column none",
		replaced(t, book, `<c r="C3"`, "<c t=\"str\"><v>\v</v></c><c r=\"C3\""):     `sheet "Jan", row 3`,
		replaced(t, book, `<c r="C3"`, `<c t="str"><v>Tea & cake</v></c><c r="C3"`): `sheet "Jan", row 3`,
		replaced(t, book, "Stale tea", "Stale&#11;tea"):                             "the workbook is damaged",
		replaced(t, book, "<v>4</v>", "<v>400</v>"):                                 "shared text that is missing",
	} {
		if _, err := open(t, "a.xlsx", content, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	rows := read(t, "a.xlsx", workbook(t, january, strings.Replace(january, "Jan", "All", 1)), Options{})
	if len(rows) != 6 || rows[0].ID != rows[3].ID {
		t.Errorf("a sheet that repeats another gave %v", summary(rows))
	}
}

func TestProseUnderNoHeaderIsNotLeftOutUnasked(t *testing.T) {
	const rows = "Date,Stars,Review,\n2025-03-04,4,Quiet room,Ask for a room on the top floor."
	_, ofText := open(t, "a.csv", rows, Options{})
	_, ofBook := open(t, "a.xlsx", workbook(t, "Data\n"+strings.Replace(rows, ",\n", "\n", 1)), Options{})
	if ofText == nil || ofBook == nil || !strings.Contains(ofBook.Error(), "--text-column") {
		t.Errorf("as CSV: %v. As a workbook: %v", ofText, ofBook)
	}
}
