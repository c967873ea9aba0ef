// Package edits keeps what users change by hand, such as themes, events and corrections, as one log of operations.
//
// Nothing in the log is overwritten, so two people never lose each other's work, and an edit can be undone. Each
// kind of thing that can be edited is an area. The package that owns an area reads the edits that stand, and applies
// them in order. Any of them may be undone later, so it must pass over one that no longer makes sense, such as the
// renaming of a theme whose creation was undone.
package edits

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
)

// The actions that the log writes itself. Their entries have the area and the target of the edit that they refer to.
const (
	actionUndo = "undo"
	// actionMove says which reviews an edit is about from now on. See [Mover].
	actionMove = "move"
)

var (
	// ErrInvalid marks an edit that is wrong in itself.
	ErrInvalid = errors.New("that change was not saved")
	// ErrConflict marks an edit that does not fit what others have done meanwhile.
	ErrConflict = errors.New("that change no longer fits")
	// ErrUnknown means that the log has no edit with some id.
	ErrUnknown = errors.New("no change has that id")
)

// Invalid returns an [ErrInvalid] with its reason, in words for the user.
func Invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

// Conflict returns an [ErrConflict] with its reason, in words for the user.
func Conflict(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrConflict, fmt.Sprintf(format, args...))
}

// Edit is one entry of the log.
type Edit struct {
	// ID is made up by [Append] if it is empty. A caller that chooses it can safely send the edit twice.
	ID uuid.UUID
	// Sequence is the edit's place in the log, from 1. The log sets it, and At.
	Sequence uint64
	At       time.Time
	// Author is the user's login, or empty where there is none.
	Author string
	// Area is what is edited, such as "themes", Action what is done, such as "rename", and Target the id of the
	// thing that it is done to.
	Area, Action, Target string
	// Reviews are those that the edit is about. If that is one, erasing it removes the edit.
	Reviews []Review
	// Detail is JSON. See [Edit.With] and [Edit.Decode].
	Detail string
	// Lasting marks an edit that cannot be undone.
	Lasting bool
	// RefersTo is the edit that an undo or a move is about.
	RefersTo uuid.UUID
}

// With returns the edit with a value as its detail. It panics on a type that JSON cannot hold.
func (e Edit) With(detail any) Edit {
	encoded, err := json.Marshal(detail)
	if err != nil {
		panic(fmt.Errorf("encode the detail of %s %s: %w", e.Area, e.Action, err))
	}
	e.Detail = string(encoded)
	return e
}

// Decode reads the detail into a value.
func (e Edit) Decode(into any) error {
	if err := json.Unmarshal([]byte(e.Detail), into); err != nil {
		return fmt.Errorf("read edit %d, of %s: %w", e.Sequence, e.Area, err)
	}
	return nil
}
