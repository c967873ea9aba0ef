package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/shopspring/decimal"
)

// openParquet makes a column of each leaf of the schema, as for JSON.
func (t *Table) openParquet(ctx context.Context, c content) error {
	whole, err := t.whole(ctx, c)
	if err != nil {
		return err
	}
	var file *parquet.File
	var spellers, storedSpellers []func(parquet.Value) string
	err = survive(func() (err error) {
		if file, err = parquet.OpenFile(whole, whole.Size(), parquet.SkipPageIndex(true),
			parquet.SkipBloomFilters(true)); err != nil {
			return err
		}
		for _, path := range file.Schema().Columns() {
			leaf, _ := file.Schema().Lookup(path...)
			spellers = append(spellers, speller(leaf.Node.Type()))
			storedSpellers = append(storedSpellers, storedSpeller(leaf.Node.Type()))
			t.Header = append(t.Header,
				strings.NewReplacer(".list.element", "", ".list.item", "").Replace(strings.Join(path, ".")))
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("it cannot be read as Parquet: %w", err)
	}
	t.Format, t.Description = Parquet, "Parquet"
	t.scan = func(yield func(Row) bool) error {
		reader := parquet.NewReader(file)
		defer reader.Close()
		row, batch := Row{Cells: make([]string, len(spellers))}, make([]parquet.Row, 64)
		stored := make([]string, len(spellers))
		for {
			var n int
			err := survive(func() (err error) { n, err = reader.ReadRows(batch); return err })
			for _, values := range batch[:n] {
				row.Line++
				clear(row.Cells)
				spell(row.Cells, values, spellers)
				copy(stored, row.Cells)
				spell(stored, values, storedSpellers)
				if row.Stored = stored; slices.Equal(stored, row.Cells) {
					row.Stored = nil
				}
				if slices.ContainsFunc(row.Cells, notBlank) && !yield(row) {
					return nil
				}
			}
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err != nil {
				return brokenOff(row.Line+1, err)
			}
		}
	}
	return nil
}

// spell fills the cells of the columns that have a speller. A list has a line for each of its values.
func spell(cells []string, values parquet.Row, spellers []func(parquet.Value) string) {
	values.Range(func(column int, list []parquet.Value) bool {
		if spellers[column] == nil {
			return true
		}
		var lines []string
		for _, value := range list {
			if !value.IsNull() {
				lines = append(lines, spellers[column](value))
			}
		}
		cells[column] = strings.Join(lines, "\n")
		return true
	})
}

// survive turns the library's panic at a damaged file into an error.
func survive(read func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the file is damaged: %v", cause)
		}
	}()
	return read()
}

// speller returns what writes a column's values as a CSV file would have them.
func speller(columnType parquet.Type) func(parquet.Value) string {
	const localTime = "2006-01-02T15:04:05.999999999"
	var logical format.LogicalTypeValue
	if columnType.LogicalType() != nil {
		logical = columnType.LogicalType().Value
	}
	switch logical := logical.(type) {
	case *format.TimestampType:
		layout, unit := localTime, logical.Unit.Value.Duration()
		if logical.IsAdjustedToUTC {
			layout = time.RFC3339Nano
		}
		perSecond := int64(time.Second / unit)
		return func(v parquet.Value) string {
			return time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*int64(unit)).UTC().Format(layout)
		}
	case *format.DateType:
		return func(v parquet.Value) string {
			return time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Int32())).Format(time.DateOnly)
		}
	case *format.DecimalType:
		return func(v parquet.Value) string { return decimal.NewFromBigInt(unscaled(v), -logical.Scale).String() }
	case *format.UUIDType:
		return func(v parquet.Value) string {
			id, _ := uuid.FromBytes(v.ByteArray()) // The type has the right length.
			return id.String()
		}
	}
	unsigned := isUnsigned(columnType)
	return func(v parquet.Value) string {
		switch v.Kind() {
		case parquet.Int32:
			if unsigned {
				return strconv.FormatUint(uint64(v.Uint32()), 10)
			}
		case parquet.Int64:
			if unsigned {
				return strconv.FormatUint(v.Uint64(), 10)
			}
		case parquet.Float:
			return strconv.FormatFloat(float64(v.Float()), 'f', -1, 32)
		case parquet.Int96: // Nanoseconds, then the Julian day. It names no zone.
			const epoch = 2440588
			return time.Unix((int64(v.Int96()[2])-epoch)*86400, v.Int96().Int64()).UTC().Format(localTime)
		case parquet.Double:
			return strconv.FormatFloat(v.Double(), 'f', -1, 64)
		}
		// Bytes that are no text, like a thumbnail's, must not make the row unreadable.
		return strings.ToValidUTF8(v.String(), string(utf8.RuneError))
	}
}

// storedSpeller returns what writes a column's values for [Row.Stored], or nil if that is its speller.
func storedSpeller(columnType parquet.Type) func(parquet.Value) string {
	switch {
	case columnType.Kind() == parquet.Int96:
		local := speller(columnType)
		return func(v parquet.Value) string { return local(v) + "Z" }
	case columnType.Kind() == parquet.Float, isUnsigned(columnType):
		return parquet.Value.String
	}
	return nil
}

func isUnsigned(columnType parquet.Type) bool {
	if columnType.LogicalType() == nil {
		return false
	}
	integer, ok := columnType.LogicalType().Value.(*format.IntType)
	return ok && !integer.IsSigned
}

func unscaled(v parquet.Value) *big.Int {
	switch v.Kind() {
	case parquet.Int32:
		return big.NewInt(int64(v.Int32()))
	case parquet.Int64:
		return big.NewInt(v.Int64())
	}
	digits := v.ByteArray()
	n := new(big.Int).SetBytes(digits)
	if len(digits) > 0 && digits[0] >= 0x80 { // Two's complement.
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	return n
}
