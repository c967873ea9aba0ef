package table

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// workbookXML reads the parts of a workbook for what excelize's row reader does not tell: it takes a fault
// of XML for the end of the sheet, and leaves out formulas.
type workbookXML struct {
	book *excelize.File
	// parts are by path, in lower case, and sheets holds the path of each sheet by its name.
	parts  map[string]*zip.File
	sheets map[string]string
	// texts is how many shared strings the cells can refer to.
	texts int
}

// damaged words a fault of a workbook's XML.
func damaged(err error) error {
	return fmt.Errorf("the workbook is damaged: %w\nTry: export it again, or as CSV", err)
}

func openWorkbookXML(whole *io.SectionReader, book *excelize.File) (*workbookXML, error) {
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return nil, err
	}
	w := &workbookXML{book: book, parts: map[string]*zip.File{}, sheets: map[string]string{}}
	for _, part := range archive.File {
		w.parts[partPath("", part.Name)] = part
	}
	main := "xl/workbook.xml"
	err = w.each("_rels/.rels", "Relationship", func(_ *xml.Decoder, e xml.StartElement) error {
		if strings.HasSuffix(attribute(e, "Type"), "/officeDocument") {
			main = partPath("", attribute(e, "Target"))
		}
		return nil
	})
	folder, name := path.Split(main)
	targets := map[string]string{}
	err = cmp.Or(err,
		w.each(folder+"_rels/"+name+".rels", "Relationship", func(_ *xml.Decoder, e xml.StartElement) error {
			targets[attribute(e, "Id")] = partPath(folder, attribute(e, "Target"))
			return nil
		}),
		w.each(main, "sheet", func(_ *xml.Decoder, e xml.StartElement) error {
			w.sheets[attribute(e, "name")] = targets[attribute(e, "id")]
			return nil
		}))
	if err != nil {
		return nil, damaged(err)
	}
	if shared := "xl/sharedstrings.xml"; w.parts[shared] != nil {
		err := w.each(shared, "si", func(*xml.Decoder, xml.StartElement) error { w.texts++; return nil })
		if err != nil {
			return nil, damaged(fmt.Errorf("shared text %d: %w", w.texts, err))
		}
	}
	return w, nil
}

func partPath(folder, target string) string {
	target = strings.ToLower(strings.ReplaceAll(target, `\`, "/"))
	if strings.HasPrefix(target, "/") {
		folder = ""
	}
	return path.Join("/", folder, target)[1:]
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// each reads a part to its end, and calls use at the start of every element of that name.
func (w *workbookXML) each(part, element string, use func(*xml.Decoder, xml.StartElement) error) error {
	if w.parts[part] == nil {
		return fmt.Errorf("its part %q is missing", part)
	}
	content, err := w.parts[part].Open()
	if err != nil {
		return err
	}
	defer content.Close()
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = w.book.CharsetReader
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == element {
			err = use(decoder, start)
		}
		if err != nil {
			return err
		}
	}
}

// typedCell is text that was stored as a formula. Its column counts from 0.
type typedCell struct {
	column int
	text   string
}

// check fails if any cell of a sheet cannot be read. It returns, by row, the text that was stored as formulas.
func (w *workbookXML) check(sheet string) (map[int][]typedCell, error) {
	typed, line := map[int][]typedCell{}, 0
	err := w.each(w.sheets[sheet], "row", func(decoder *xml.Decoder, start xml.StartElement) (err error) {
		number, _ := strconv.Atoi(attribute(start, "r")) // A row need not have one.
		line = cmp.Or(number, line+1)
		var row struct {
			Cells []struct {
				Place   string `xml:"r,attr"`
				Type    string `xml:"t,attr"`
				Formula string `xml:"f"`
				Value   string `xml:"v"`
			} `xml:"c"`
		}
		if err := decoder.DecodeElement(&row, &start); err != nil {
			return err
		}
		column := 0
		for _, cell := range row.Cells {
			column++
			if cell.Place != "" {
				if column, _, err = excelize.CellNameToCoordinates(cell.Place); err != nil {
					return err
				}
			}
			if cell.Type == "s" && cell.Value != "" {
				if n, err := strconv.Atoi(strings.TrimSpace(cell.Value)); err != nil || n < 0 || n >= w.texts {
					return errors.New("a cell refers to a shared text that is missing")
				}
			}
			if text, ok := typedAsFormula(cell.Formula, cell.Value); ok {
				typed[line] = append(typed[line], typedCell{column - 1, text})
			}
		}
		return nil
	})
	if err != nil {
		return nil, damaged(fmt.Errorf("sheet %q, row %d: %w", sheet, line, err))
	}
	return typed, nil
}
