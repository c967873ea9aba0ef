package export

import (
	"context"
	"io"

	"opine/internal/source/table"
)

// Header returns the names of a file's columns as [Open] finds them. It chooses none, so it also serves for a file
// that Open refuses.
func Header(ctx context.Context, name string, file io.Reader, options table.Options) ([]string, error) {
	options.Names = familiarity
	t, err := table.Open(ctx, name, file, options)
	if err != nil {
		return nil, err
	}
	return t.Header, t.Close()
}
