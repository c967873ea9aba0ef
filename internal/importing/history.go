package importing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"opine/internal/edits"
	"opine/internal/record"
	"opine/internal/store"
)

// State is how far an import has come.
type State string

// The states. An import is Interrupted if only a part of its file was sent, and Undoing until a worker or a
// dashboard has applied its undo.
const (
	Sending     State = "sending"
	Scoring     State = "scoring"
	Done        State = "done"
	Interrupted State = "interrupted"
	Undoing     State = "undoing"
	Undone      State = "undone"
)

// ListedImport is an import as the history shows it.
type ListedImport struct {
	ID       string    `json:"id"`
	File     string    `json:"file"`
	Topic    string    `json:"topic"`
	At       time.Time `json:"at"`
	Author   string    `json:"author" doc:"The login of whoever imported it on the dashboard"`
	Reviews  int       `json:"reviews" doc:"The rows that were sent, deletes included"`
	Rows     int       `json:"rows" doc:"All that the file has, or 0 if that is not known"`
	Rejected int       `json:"rejected" doc:"The rows that could not be read"`
	Scored   int       `json:"scored" doc:"About how many of the reviews workers have dealt with"`
	State    State     `json:"state" enum:"sending,scoring,done,interrupted,undoing,undone"`
	Undone   bool      `json:"undone"`
}

// ErrUnknown means that the history has no import with some id.
var ErrUnknown = errors.New("there is no such import")

// List returns the history, the latest import first.
func List(ctx context.Context, db *store.DB) ([]ListedImport, error) {
	imports, err := db.Imports(ctx)
	if err != nil {
		return nil, err
	}
	p, err := readProgress(ctx, db, imports)
	if err != nil {
		return nil, err
	}
	listed := []ListedImport{}
	for _, one := range imports {
		if r := one.Report; r == nil || !r.Whole || r.Sent > 0 {
			listed = append(listed, p.describe(one))
		}
	}
	return listed, nil
}

// progress is what the active version has made of the imports.
type progress struct {
	checkpoints map[record.Partition]store.Stored
	undos       store.Undos
	// lastApplied is the place of the latest undo that it has applied.
	lastApplied uint64
	// stored counts the messages of each import whose sender never gave its last report.
	stored map[string]int
}

func readProgress(ctx context.Context, db *store.DB, imports []store.Import) (p progress, err error) {
	if p.undos, err = db.Undos(ctx); err != nil {
		return p, err
	}
	version, err := db.ActiveVersion(ctx)
	if errors.Is(err, store.ErrNoVersion) {
		p.lastApplied = p.undos.Last() // Nothing is stored yet.
		return p, nil
	} else if err != nil {
		return p, err
	}
	var uncounted []string
	for _, one := range imports {
		if one.Report == nil || wasKilled(one) {
			uncounted = append(uncounted, one.ID)
		}
	}
	ledger := db.Ledger(version.ID)
	marks, err := ledger.UndoMarks(ctx)
	for _, mark := range marks {
		p.lastApplied = max(p.lastApplied, mark.LastUndo)
	}
	if err == nil {
		p.checkpoints, err = ledger.Checkpoints(ctx)
	}
	if err == nil {
		p.stored, err = ledger.CountImported(ctx, uncounted)
	}
	return p, err
}

func wasKilled(one store.Import) bool {
	return !one.Report.Ended && time.Since(one.ReportedAt) > silenceUntilInterrupted
}

func (p progress) describe(one store.Import) ListedImport {
	l := ListedImport{
		ID: one.ID, File: one.File, Topic: one.Topic, At: one.At, State: Done, Undone: p.undos.Has(one.ID),
		Reviews: p.stored[one.ID], Scored: p.stored[one.ID],
	}
	if r := one.Report; r != nil {
		l.Author, l.Rows, l.Rejected, l.Reviews = r.Author, r.Rows, r.Rejected, max(l.Reviews, r.Sent)
		// The topic's other records lie between the import's, so this goes by the share of all.
		var all, read int64
		for id, to := range r.To {
			next := p.checkpoints[record.Partition{Topic: one.Topic, ID: id}].Next
			all, read = all+to-r.From[id], read+max(0, min(next, to)-r.From[id])
		}
		if all > 0 {
			l.Scored = int(int64(l.Reviews) * read / all)
		}
		switch {
		case wasKilled(one), r.Ended && !r.Whole:
			l.State = Interrupted
		case !r.Ended:
			l.State = Sending
		case read < all:
			l.State = Scoring
		}
	}
	if l.Undone {
		if l.State = Undone; p.undos[one.ID] > p.lastApplied {
			l.State = Undoing
		}
	}
	return l
}

// Undo marks an import as undone, for good, and returns it as it was. The upkeep then does the work.
// An import that is undone already stays so.
func Undo(ctx context.Context, db *store.DB, id, author string) (ListedImport, error) {
	imports, err := List(ctx, db)
	if err != nil {
		return ListedImport{}, err
	}
	at := slices.IndexFunc(imports, func(one ListedImport) bool { return one.ID == id })
	if at < 0 {
		return ListedImport{}, fmt.Errorf("%w: %.40q", ErrUnknown, id)
	}
	_, err = edits.Append(ctx, db, edits.Edit{
		ID:   uuid.NewSHA1(uuid.NameSpaceOID, []byte("undo import "+id)), // So a second undo adds nothing.
		Area: store.ImportsArea, Action: store.WithdrawImport, Target: id, Author: author, Lasting: true,
	}, nil)
	return imports[at], err
}
