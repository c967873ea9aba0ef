package table

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// book is an .xlsx workbook, which is a zip of XML parts. They are read as streams, and not by excelize: that
// takes a fault of XML for the end of a sheet, does not tell a number from a text or a formula, and unpacks
// large parts into files that outlast a kill.
type book struct {
	// parts are by path, in lower case.
	parts    map[string]*zip.File
	tabs     []tab
	texts    *sharedTexts
	from1904 bool
}

// tab is a sheet as the workbook lists it.
type tab struct {
	name, part string
	hidden     bool
}

// damaged words a fault of a workbook's XML.
func damaged(err error) error {
	return fmt.Errorf("the workbook is damaged: %w\nTry: export it again, or as CSV", err)
}

// openBook reads the list of sheets and the shared texts. The caller closes those.
func openBook(whole *io.SectionReader) (*book, error) {
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return nil, fmt.Errorf("it cannot be read as an .xlsx workbook: %w", err)
	}
	b := &book{parts: map[string]*zip.File{}, texts: &sharedTexts{}}
	for _, part := range archive.File {
		b.parts[partPath("", part.Name)] = part
	}
	shared, err := b.readTabs()
	if err != nil {
		return nil, damaged(err)
	}
	if b.parts[shared] != nil {
		err = b.readTexts(shared)
	}
	if err != nil {
		return nil, errors.Join(err, b.texts.Close())
	}
	return b, nil
}

// readTabs also returns the path of the shared texts.
func (b *book) readTabs() (shared string, _ error) {
	main, shared := "xl/workbook.xml", "xl/sharedstrings.xml"
	err := b.each("_rels/.rels", func(_ *xml.Decoder, e xml.StartElement) error {
		if strings.HasSuffix(attribute(e, "Type"), "/officeDocument") {
			main = partPath("", attribute(e, "Target"))
		}
		return nil
	})
	folder, name := path.Split(main)
	targets := map[string]string{}
	err = cmp.Or(err,
		b.each(folder+"_rels/"+name+".rels", func(_ *xml.Decoder, e xml.StartElement) error {
			target := partPath(folder, attribute(e, "Target"))
			targets[attribute(e, "Id")] = target
			if strings.HasSuffix(attribute(e, "Type"), "/sharedStrings") && b.parts[target] != nil {
				shared = target
			}
			return nil
		}),
		b.each(main, func(_ *xml.Decoder, e xml.StartElement) error {
			switch e.Name.Local {
			case "workbookPr":
				b.from1904 = b.from1904 || attribute(e, "date1904") == "1" || attribute(e, "date1904") == "true"
			case "sheet":
				hidden := cmp.Or(attribute(e, "state"), "visible") != "visible"
				b.tabs = append(b.tabs, tab{attribute(e, "name"), targets[attribute(e, "id")], hidden})
			}
			return nil
		}))
	return shared, err
}

func (b *book) readTexts(part string) error {
	var keepErr error
	err := b.each(part, func(decoder *xml.Decoder, e xml.StartElement) error {
		if e.Name.Local != "si" {
			return nil
		}
		text, err := richText(decoder)
		if err == nil {
			keepErr = b.texts.add(text)
		}
		return cmp.Or(err, keepErr)
	})
	if err != nil && keepErr == nil {
		return damaged(fmt.Errorf("shared text %d: %w", len(b.texts.ends)+1, err))
	}
	return err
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

// each reads a part to its end, and calls use at the start of every element that use has not read itself.
func (b *book) each(part string, use func(*xml.Decoder, xml.StartElement) error) error {
	if b.parts[part] == nil {
		return fmt.Errorf("its part %q is missing", part)
	}
	content, err := b.parts[part].Open()
	if err != nil {
		return err
	}
	defer content.Close()
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = func(name string, text io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(name)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(text), nil
	}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if start, ok := token.(xml.StartElement); ok {
			err = use(decoder, start)
		}
		if err != nil {
			return err
		}
	}
}
