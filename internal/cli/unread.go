package cli

import (
	"context"
	"fmt"
	"io"

	"opine/internal/insight"
	"opine/internal/store"
	"opine/internal/versions"
)

// writeUnread writes nothing unless it is told why many reviews go unread.
func writeUnread(w io.Writer, why, command string) {
	if why != "" {
		fmt.Fprintf(w, "\n%s\nTry: %s\n", why, command)
	}
}

// adviseOnUnread tells of the stored reviews that the multilingual model would read, and reports whether it did.
// It follows work that is done, so a failure only costs the advice.
func adviseOnUnread(ctx context.Context, w io.Writer, db *store.DB) bool {
	why, _ := insight.New(db).Unread(ctx, "")
	writeUnread(w, why, versions.ReplayMultilingual)
	return why != ""
}
