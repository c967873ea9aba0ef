package importing

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"opine/internal/source/export"
)

// rejects is the file of the rows that could not be read: JSON lines, which no spreadsheet takes
// for formulas. It is made at the first such row.
type rejects struct {
	path string
	// unsaved is set once there proves to be no place for the file.
	unsaved bool
	file    *os.File
	out     *bufio.Writer
}

func (r *rejects) add(in File, row *export.Row) error {
	if r.file == nil && !r.unsaved {
		if err := r.create(in); err != nil {
			return fmt.Errorf("write the rejected rows: %w\nTry: --rejects FILE", err)
		}
	}
	if r.unsaved {
		return nil
	}
	if r.out == nil {
		r.path, r.out = r.file.Name(), bufio.NewWriter(r.file)
	}
	encoder := json.NewEncoder(r.out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		File   string `json:"file"`
		Sheet  string `json:"sheet,omitempty"`
		Line   int    `json:"line"`
		Reason string `json:"reason"`
		Row    string `json:"row"`
	}{in.Name, row.Sheet, row.Line, row.Err.Error(), row.Spelling()})
}

// create puts the file beside the input, or if there is no such place to write, nowhere: in the temporary
// folder, customers' words would lie where nobody looks for them. Its ending keeps it out of a later *.csv or *.jsonl.
func (r *rejects) create(in File) (err error) {
	const mode = os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	if r.path != "" {
		r.file, err = os.OpenFile(r.path, mode, 0o600)
		return err
	}
	if folder, err := os.Stat(filepath.Dir(in.Path)); in.Path != "" && err == nil && folder.Mode()&0o200 != 0 {
		if r.file, err = os.OpenFile(in.Path+".rejects", mode, 0o600); err == nil {
			return nil
		}
	}
	r.unsaved = true
	return nil
}

// whereabouts tells the user where the rejected rows are.
func (r *rejects) whereabouts() string {
	if r.unsaved {
		return "\nTry: --rejects FILE, to keep the rejected rows"
	}
	return ". The rejected rows are in " + r.path
}

func (r *rejects) close() error {
	if r.file == nil {
		return nil
	}
	return errors.Join(r.out.Flush(), r.file.Close())
}
