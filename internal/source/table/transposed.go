package table

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

// holdsColumns reports whether an object is a table by its columns, as pandas writes one: every field is a list of
// plain values, or has them under the numbers of their rows.
func holdsColumns(object gjson.Result) bool {
	keys, values := fieldsOf([]gjson.Result{object})
	rows := -1
	return len(keys) > 0 && !slices.ContainsFunc(keys, func(key string) bool {
		column, count, plain := values[key][0], 0, true
		column.ForEach(func(row, cell gjson.Result) bool {
			_, err := strconv.Atoi(row.String())
			count, plain = count+1, column.Type == gjson.JSON && err == nil && cell.Type != gjson.JSON
			return plain
		})
		if rows < 0 {
			rows = count
		}
		return !plain || count != rows || count == 0
	})
}

// transposed yields the rows of the objects that hold columns.
func transposed(objects records) records {
	return func(yield func(Row, []parent) bool) error {
		return objects(func(object Row, _ []parent) bool {
			if object.Err != nil {
				return yield(object, nil)
			}
			var rows [][]byte
			gjson.ParseBytes(object.Raw).ForEach(func(name, column gjson.Result) bool {
				key, _ := json.Marshal(name.Str) // A string always can be.
				at := 0
				column.ForEach(func(_, cell gjson.Result) bool {
					if at == len(rows) {
						rows = append(rows, nil)
					}
					rows[at] = slices.Concat(rows[at], []byte(","), key, []byte(":"), []byte(cell.Raw))
					at++
					return true
				})
				return true
			})
			return !slices.ContainsFunc(rows, func(row []byte) bool {
				object.Raw = slices.Concat([]byte("{"), row[1:], []byte("}"))
				return !yield(object, nil)
			})
		})
	}
}
