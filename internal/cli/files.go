package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"opine/internal/source"
)

// shownRejects is how many bad rows are named. The rest are counted.
const shownRejects = 20

// input is a file of reviews.
type input struct {
	name string
	io.ReadCloser
}

// openInputs opens every file before any is read, so that a wrong name stops the command with
// nothing half done. "-" is standard input.
func openInputs(paths []string) ([]input, error) {
	var inputs []input
	for _, path := range paths {
		if path == "-" {
			inputs = append(inputs, input{"standard input", io.NopCloser(os.Stdin)})
			continue
		}
		file, err := os.Open(path)
		if err != nil {
			closeInputs(inputs)
			return nil, err
		}
		inputs = append(inputs, input{path, file})
	}
	return inputs, nil
}

func closeInputs(inputs []input) {
	for _, in := range inputs {
		in.Close()
	}
}

// reading reads rows, and accounts for each: rows = accepted + rejected.
type reading struct {
	stderr             io.Writer
	accepted, rejected int
	unknown            map[string]int // Rows with a rating or time that could not be read, by cause.
}

// each calls use for every row, also for one with an error. use can reject a row by setting its Err.
func (r *reading) each(ctx context.Context, inputs []input, use func(*source.Row) error) error {
	for _, in := range inputs {
		for row, err := range source.Rows(in) {
			if err != nil {
				return fmt.Errorf("read %s: %w", in.name, err)
			}
			if err := errors.Join(ctx.Err(), use(&row)); err != nil {
				return err
			}
			r.count(in.name, row)
		}
	}
	return nil
}

func (r *reading) count(name string, row source.Row) {
	if row.Err != nil {
		if r.rejected++; r.rejected <= shownRejects {
			fmt.Fprintf(r.stderr, "%s line %d: %v\n", name, row.Line, row.Err)
		}
		return
	}
	r.accepted++
	for _, cause := range row.Unknown {
		if r.unknown == nil {
			r.unknown = map[string]int{}
		}
		r.unknown[cause.Error()]++
	}
}

// finish reports the fields that were left unknown, and fails if any row was rejected.
func (r *reading) finish() error {
	for _, cause := range slices.Sorted(maps.Keys(r.unknown)) {
		fmt.Fprintf(r.stderr, "Warning: a field was left unknown in %s: %s\n", counted(r.unknown[cause], "review"), cause)
	}
	switch {
	case r.rejected == 0:
		return nil
	case r.accepted == 0:
		return fmt.Errorf("none of %s could be read\n"+
			`Try: a file of JSON lines in UTF-8, each like {"id": "r1", "text": "Great screen."}`, counted(r.rejected, "row"))
	default:
		return fmt.Errorf("%d of %s could not be read, and the rest went through", r.rejected, counted(r.accepted+r.rejected, "row"))
	}
}
