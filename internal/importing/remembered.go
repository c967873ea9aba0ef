package importing

import (
	"context"
	"encoding/json"
	"hash/crc32"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"opine/internal/source/export"
	"opine/internal/source/table"
	"opine/internal/store"
)

const (
	// sharedPercent is how many of two files' columns must be in both for them to have one layout. Exports leave
	// out a field that no review of the month has.
	sharedPercent = 80
	// layoutColumns is how many columns a layout is known by.
	layoutColumns = 500
)

// layoutOf returns hashes, since a first row that is taken for a header may hold a customer's words.
func layoutOf(header []string) []uint32 {
	layout := []uint32{}
	for _, name := range header[:min(len(header), layoutColumns)] {
		layout = append(layout, crc32.ChecksumIEEE([]byte(name)))
	}
	return layout
}

// remembered returns the choices of the latest import that has a file's layout and is not undone, with that
// import's file. Both are empty if there is none, or if it left every choice to opine.
func remembered(
	ctx context.Context, db *store.DB, header func(table.Options) ([]string, error),
) (_ Reading, from string, _ error) {
	imports, err := db.Imports(ctx)
	if err != nil {
		return Reading{}, "", err
	}
	undos, err := db.Undos(ctx)
	if err != nil {
		return Reading{}, "", err
	}
	headers := map[[3]string][]string{}
	for _, one := range imports {
		var r Reading
		if one.Report == nil || undos.Has(one.ID) || json.Unmarshal(one.Report.Choices, &r) != nil {
			continue
		}
		way := [3]string{r.Encoding, string(r.Format), r.Sheet}
		if _, tried := headers[way]; !tried {
			headers[way], _ = header(r.tableOptions()) // A file that cannot be opened so has another layout.
		}
		if !r.fits(headers[way], one.Report.Layout) {
			continue
		}
		if reflect.DeepEqual(r, Reading{}) {
			break
		}
		if slices.ContainsFunc(
			layoutOf(headers[way]),
			func(c uint32) bool { return !slices.Contains(one.Report.Layout, c) },
		) {
			delete(r.Columns, export.Text) // The new column may hold prose.
		}
		return r, one.File, nil
	}
	return Reading{}, "", nil
}

// fits reports whether choices that were made for a layout suit a file with a header.
func (r Reading) fits(header []string, layout []uint32) bool {
	own, shared := layoutOf(header), 0
	for _, column := range own {
		if slices.Contains(layout, column) {
			shared++
		}
	}
	if shared == 0 || 100*shared < sharedPercent*max(len(own), len(layout)) {
		return false
	}
	for _, names := range r.Columns {
		for _, name := range names {
			_, notNumber := strconv.Atoi(name)
			named := slices.ContainsFunc(header, func(other string) bool { return strings.EqualFold(name, other) })
			// A column that goes by its number must not have moved.
			if !named && name != "none" && (notNumber != nil || !slices.Equal(own, layout)) {
				return false
			}
		}
	}
	return true
}
