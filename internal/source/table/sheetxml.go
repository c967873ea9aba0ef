package table

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// sheetColumns is how many columns a sheet can have. The last is XFD.
const sheetColumns = 16_384

// cell is a sheet's cell that is not empty. Its column counts from 0.
type cell struct {
	column int
	// text is what the cell says, and stored its value as the file spells it.
	text, stored string
}

// scan yields the rows of a sheet that have cells. The cells are valid until the next row is read.
func (b *book) scan(ctx context.Context, tab tab, yield func(line int, cells []cell) bool) error {
	var cells []cell
	line := 0
	err := b.each(tab.part, func(decoder *xml.Decoder, row xml.StartElement) error {
		if row.Name.Local != "row" {
			return nil
		}
		number, _ := strconv.Atoi(attribute(row, "r")) // A row need not have one.
		line, cells = cmp.Or(number, line+1), cells[:0]
		column := -1
		err := children(decoder, func(e xml.StartElement) (err error) {
			if e.Name.Local != "c" {
				return decoder.Skip()
			}
			if column, err = columnOf(attribute(e, "r"), column+1); err != nil {
				return err
			}
			c, err := b.readCell(decoder, attribute(e, "t"))
			if c.column = column; c.text != "" {
				cells = append(cells, c)
			}
			return err
		})
		if err = cmp.Or(ctx.Err(), err); err == nil && len(cells) > 0 && !yield(line, cells) {
			return errStopped
		}
		return err
	})
	switch {
	case err == nil || errors.Is(err, errStopped):
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return damaged(fmt.Errorf("sheet %q, row %d: %w", tab.name, line, err))
}

// columnOf reads the column of a place such as AB7. A cell that names no place is in the next one.
func columnOf(place string, next int) (int, error) {
	number := 0
	for _, letter := range strings.ToUpper(strings.Trim(place, "$0123456789")) {
		if letter < 'A' || letter > 'Z' || number > sheetColumns {
			return 0, fmt.Errorf("a cell is at %.20q, which is no place", place)
		}
		number = number*26 + int(letter-'A') + 1
	}
	number = cmp.Or(number, next+1)
	if number > sheetColumns {
		return 0, errors.New("a cell is past column XFD")
	}
	return number - 1, nil
}

// readCell reads the content of a cell of some type.
func (b *book) readCell(decoder *xml.Decoder, kind string) (c cell, err error) {
	var formula, value, inline string
	err = children(decoder, func(e xml.StartElement) (err error) {
		switch e.Name.Local {
		case "f":
			formula, err = plainText(decoder)
		case "v":
			value, err = plainText(decoder)
		case "is":
			inline, err = richText(decoder)
		default:
			err = decoder.Skip()
		}
		return err
	})
	c.stored = value
	switch {
	case err != nil:
	case kind == "s" && value != "":
		c.stored, err = b.texts.get(value)
	case kind == "inlineStr":
		c.stored = cmp.Or(inline, value)
	}
	c.text = c.stored
	if text, ok := typedAsFormula(formula, value); ok {
		c.text = text
	} else if kind == "" || kind == "n" {
		c.text = shownNumber(value)
	}
	return c, err
}

// shownNumber gives a number the 15 digits that Excel has, so that 1.2345678E7 is 12345678 and
// 4.0999999999999996 is 4.1. A whole number keeps all its digits, unless the last of them are lost.
func shownNumber(stored string) string {
	const exactBelow, tiny = 1 << 53, 1e-9
	if !strings.ContainsAny(stored, ".eE") {
		return stored
	}
	n, err := strconv.ParseFloat(stored, 64)
	switch size := math.Abs(n); {
	case err != nil, size < tiny && size > 0, size >= exactBelow, size >= 1e15 && strings.Contains(stored, "E+"):
		return stored
	case size < 1e15:
		n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 15, 64), 64)
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// children reads to the end of the element that has just started. use must read each child to its end.
func children(decoder *xml.Decoder, use func(xml.StartElement) error) error {
	for {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			err = use(token)
		case xml.EndElement:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// plainText reads to the end of the element that has just started, and returns its own text.
func plainText(decoder *xml.Decoder) (string, error) {
	var text strings.Builder
	for {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			err = decoder.Skip()
		case xml.EndElement:
			return text.String(), nil
		}
		if err != nil {
			return "", err
		}
	}
}

// escapes are how a workbook writes the characters that XML cannot hold, such as _x000D_.
var escapes = regexp.MustCompile(`_x[0-9a-fA-F]{4}_`)

// richText joins the runs of a text, and leaves out their fonts and the readings of Japanese words.
func richText(decoder *xml.Decoder) (string, error) {
	var text strings.Builder
	var inRun bool
	var read func(xml.StartElement) error
	read = func(e xml.StartElement) error {
		switch {
		case e.Name.Local == "t":
			part, err := plainText(decoder)
			text.WriteString(part)
			return err
		case e.Name.Local == "r" && !inRun:
			inRun = true
			defer func() { inRun = false }()
			return children(decoder, read)
		}
		return decoder.Skip()
	}
	if err := children(decoder, read); err != nil || !strings.Contains(text.String(), "_x") {
		return text.String(), err
	}
	return escapes.ReplaceAllStringFunc(text.String(), unescape), nil
}

// unescape reads one escape. Half of a surrogate pair is no character, and is left out.
func unescape(escape string) string {
	code, _ := strconv.ParseUint(escape[2:6], 16, 16) // It is four hexadecimal digits.
	if utf16.IsSurrogate(rune(code)) {
		return ""
	}
	return string(rune(code))
}
