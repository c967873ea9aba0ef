package export

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"opine/internal/source/field"
	"opine/internal/source/table"
)

// sampleRows is how many of the first rows help to choose the columns.
const sampleRows = 1000

// readColumns returns the table's columns with a sample of each: the first rows, and with whole also some of the
// later ones. Those are spread over the next few thousand, or fill a column that has shown few values.
func readColumns(t *table.Table, whole bool) ([]*column, error) {
	// Only so much of a cell is kept, and of all of them, so that a sample of huge rows stays small.
	const cellBytes, sampleBytes, fewValues, rowsPerDoubling, enoughRows = 500, 16 << 20, 30, 100, 20_000
	columns := newColumns(t)
	seen, areFew := make([]int, len(columns)), func(values int) bool { return values < fewValues }
	rows, next, size, first := 0, 0, 0, true
	for row, err := range t.Rows() {
		if err != nil {
			return nil, err
		}
		if row.Err != nil && !errors.Is(row.Err, table.ErrEncoding) {
			continue
		}
		rows++
		wanted := first || rows >= next
		if wanted {
			next = rows + rows/rowsPerDoubling
		}
		for i := 0; !wanted && i < len(columns); i++ {
			wanted = areFew(seen[i]) && !field.Blank(row.Cell(i))
		}
		if !wanted {
			continue
		}
		for i, c := range columns {
			cell := strings.TrimSpace(row.Cell(i))
			cell = strings.Clone(cell[:min(len(cell), cellBytes)])
			if !field.Blank(cell) {
				seen[i]++
				c.addSample(cell)
			}
			if first {
				c.add(cell)
			} else {
				c.laterCells = append(c.laterCells, cell)
			}
			size += len(cell) + 32
		}
		first = first && rows < sampleRows && size <= sampleBytes
		if !first && !whole || size > 2*sampleBytes || rows > enoughRows && !slices.ContainsFunc(seen, areFew) {
			break
		}
	}
	return columns, nil
}

func newColumns(t *table.Table) []*column {
	columns := make([]*column, len(t.Header))
	named := map[string]bool{"": true}
	for i, name := range t.Header {
		c := &column{index: i, name: name, label: table.Row{Cells: t.Labels}.Cell(i), handle: name, samples: []string{}}
		if named[name] {
			c.handle = strconv.Itoa(i + 1)
		}
		named[name] = true
		c.meanings = meaningsOf(name)
		if c.meanings == nil && name != "" && !strings.Contains(strings.ToLower(c.label), "response") {
			c.meanings = meaningsOf(c.label)
		}
		c.plainName, c.stems = plain(name), map[Role]bool{}
		c.readHeader()
		c.isAnswer = t.Format == table.JSON && strings.HasSuffix(name, ")") && c.object() != ""
		columns[i] = c
	}
	return columns
}

func (c *column) add(cell string) {
	c.cells = append(c.cells, cell)
	if !field.Blank(cell) {
		c.values = append(c.values, cell)
	}
}

func (c *column) addSample(value string) {
	const most = 3
	if len(c.samples) < most {
		if value = strings.ToValidUTF8(fmt.Sprintf("%.120s", value), ""); !slices.Contains(c.samples, value) {
			c.samples = append(c.samples, value)
		}
	}
}

// widenSample adds the later rows to the sample, and takes each value out of any list that it is written as.
func (c *column) widenSample() {
	cells := slices.Concat(c.cells, c.laterCells)
	c.cells, c.values, c.laterCells = nil, nil, nil
	for _, cell := range cells {
		c.add(unlisted(cell))
	}
}
