package store

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

// Action is what an entry of the version log does.
type Action string

// The actions. Complete says that a replay has caught up, and Judge sets or lifts an objection.
const (
	Register Action = "register"
	Complete Action = "complete"
	Judge    Action = "judge"
	Promote  Action = "promote"
	Rollback Action = "rollback"
	Drop     Action = "drop"
)

// Entry is one line of the version log.
type Entry struct {
	Action Action
	Version
	// FilledFrom is the version whose rows a replay scores again. It is empty for a replay from the topics.
	FilledFrom string
	// MappingHash identifies the settings with which a replay reads the topics.
	MappingHash string
	// Objection says why an evaluation speaks against the version.
	Objection string
	At        time.Time

	sequence uint64
	id       uuid.UUID
}

// State is a version's entry of registration, with what later entries have made of it.
type State struct {
	Entry
	Complete, WasActive, Dropped bool
}

// History is what the version log amounts to.
type History struct {
	// Versions are in the order of their registration, with the dropped ones.
	Versions []*State
	// Activation is the entry that made the active version so.
	Activation Entry
	// trail has the versions that were active, ending with the one that is. A rollback goes one step back on it.
	trail    []*State
	database string
	last     Entry
}

func (h *History) apply(e Entry) {
	h.last = e
	if e.sequence == 1 {
		h.database = e.id.String()[:8]
	}
	e.database = h.database
	if e.Action == Register || e.Action == Drop && h.Find(e.ID) == nil { // For the second, see [DB.Forgotten].
		h.Versions = append(h.Versions, &State{Entry: e})
	}
	v := h.Find(e.ID)
	if v == nil {
		return
	}
	removeFromTrail := func() { h.trail = slices.DeleteFunc(h.trail, func(other *State) bool { return other == v }) }
	switch {
	case e.Action == Complete:
		v.Complete = true
	case e.Action == Judge:
		v.Objection = e.Objection
	case e.Action == Drop:
		v.Dropped = true
		removeFromTrail()
	case e.Action == Rollback: // To the previous version, or to a replay of its bundle that takes its place.
		h.trail = h.trail[:max(0, len(h.trail)-2)]
		fallthrough
	case e.Action == Promote, e.sequence == 1:
		removeFromTrail()
		h.trail, h.Activation = append(h.trail, v), e
		v.Complete, v.WasActive = true, true
	}
}

// Active returns the version that the views show, or nil on an empty database.
func (h History) Active() *State { return h.back(0) }

// Previous returns the version that a rollback goes to, or nil. A rollback undoes the last promotion, so there is
// none after one. It can therefore be repeated by someone who does not know whether it took effect.
func (h History) Previous() *State {
	if h.Activation.Action == Rollback {
		return nil
	}
	return h.back(1)
}

// NeedsBundle reports whether a version that is not dropped has a bundle.
func (h History) NeedsBundle(bundle string) bool {
	return slices.ContainsFunc(h.Versions, func(v *State) bool { return v.Bundle == bundle && !v.Dropped })
}

func (h History) back(steps int) *State {
	if steps >= len(h.trail) {
		return nil
	}
	return h.trail[len(h.trail)-1-steps]
}

// Find returns the version with an id such as v2-1a2b3c4d, for which v2 is enough, or nil.
func (h History) Find(id string) *State {
	for _, v := range h.Versions {
		short, _, _ := strings.Cut(v.ID, "-")
		if strings.EqualFold(id, v.ID) || strings.EqualFold(id, short) {
			return v
		}
	}
	return nil
}

// NextID depends on nothing but the log and the bundle, so commands that race arrive at the same id.
func (h History) NextID(bundle string) string {
	return fmt.Sprintf("v%d-%.8s", len(h.Versions)+1, bundle)
}
