package themes

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"opine/internal/edits"
	"opine/internal/store"
)

// Area is that of themes in the log of edits.
const Area = "themes"

// The actions of an [Operation].
const (
	Create  = "create"
	Rename  = "rename"
	Delete  = "delete"
	Include = "add"
	Exclude = "remove"
	Hide    = "hide"
	Show    = "show"
)

var (
	// ErrConflict means that the themes were changed after they were read.
	ErrConflict = errors.New("someone else has changed the themes meanwhile, so this change was not saved")

	errDeleted = edits.Conflict("that theme has been deleted")
)

// Operation is one change to one theme, or to the hidden aspects.
type Operation struct {
	ID     uuid.UUID `json:"id" required:"false" doc:"If you choose the edit's id, you can safely send it twice"`
	Action string    `json:"action" enum:"create,rename,delete,add,remove,hide,show" doc:"hide and show take only aspects"`
	Theme  string    `json:"theme" required:"false" doc:"The id of the theme to rename, delete, add to or remove from"`
	Name   string    `json:"name" required:"false" doc:"For create and rename"`

	Aspects    []string `json:"aspects" required:"false"`
	Phrases    []string `json:"phrases" required:"false"`
	Categories []string `json:"categories" required:"false"`
	Problems   []string `json:"problems" required:"false"`
	Products   []string `json:"products" required:"false"`
}

// Changed is the themes after an edit.
type Changed struct {
	Set
	Edit uuid.UUID `json:"edit" doc:"The id by which the change can be undone"`
}

// Apply makes one change, and leaves alone whatever others have changed.
func Apply(ctx context.Context, db *store.DB, o Operation, author string) (Changed, error) {
	given, err := o.given()
	if err != nil {
		return Changed{}, err
	}
	e := edits.Edit{ID: o.ID, Author: author, Action: o.Action, Target: o.Theme}
	with := detail{Given: given}
	switch o.Action {
	case Create:
		e.Target = newID()
	case Include:
		current, err := Settle(ctx, db)
		if err != nil {
			return Changed{}, err
		}
		if t := current.withID(o.Theme); t != nil {
			with.Name, with.Products = t.Name, t.Products
		}
	}
	return commit(ctx, db, e.With(with), nil)
}

// given returns the name and the members, once it has checked that they are what the action takes.
func (o Operation) given() (t Theme, err error) {
	t, err = Theme{
		Aspects: o.Aspects, Phrases: o.Phrases, Categories: o.Categories, Problems: o.Problems, Products: o.Products,
	}.spelt()
	if err != nil {
		return t, err
	}
	others := len(t.Phrases) + len(t.Categories) + len(t.Problems) + len(t.Products)
	hasTheme, hasName, hasMembers := o.Theme != "", o.Name != "", len(t.Aspects)+others > 0
	var fits bool
	var takes string
	switch o.Action {
	case Create:
		fits, takes = !hasTheme, "a name, and any members"
	case Rename:
		fits, takes = hasTheme && !hasMembers, "a theme's id and a name"
	case Delete:
		fits, takes = hasTheme && !hasName && !hasMembers, "a theme's id"
	case Include, Exclude:
		fits, takes = hasTheme && !hasName && hasMembers, "a theme's id, and at least one member or product"
	case Hide, Show:
		fits, takes = !hasTheme && !hasName && hasMembers && others == 0, "at least one aspect"
	default:
		return t, invalid("there is no action %.40q", o.Action)
	}
	if !fits {
		return t, invalid("%s takes %s", o.Action, takes)
	}
	if o.Action == Create || o.Action == Rename {
		t.Name, err = checkedName(o.Name)
	}
	return t, err
}

// Add puts the themes of a set beside those that are there, and joins those of one name.
func Add(ctx context.Context, db *store.DB, s Set, author string) (Changed, error) {
	s, current, err := checkedBeside(ctx, db, s)
	if err != nil {
		return Changed{}, err
	}
	for i, t := range s.Themes {
		s.Themes[i].ID = newID()
		if joined := current.joinedBy(t); joined != nil {
			s.Themes[i].ID = joined.ID
		}
	}
	return commit(ctx, db, edits.Edit{Author: author, Action: actionJoin}.With(detail{Set: s}), nil)
}

// Replace stores a set in place of whatever is there.
func Replace(ctx context.Context, db *store.DB, s Set) (Changed, error) {
	s, current, err := checkedBeside(ctx, db, s)
	if err != nil {
		return Changed{}, err
	}
	s = s.succeeding(current)
	return commit(ctx, db, edits.Edit{Action: actionReplace}.With(detail{Set: s}), nil)
}

// Save stores a set in place of the revision that it names. A theme whose categories, problems or products are
// nil keeps those that it has, since a program may not know of them.
func Save(ctx context.Context, db *store.DB, s Set, author string) (Changed, error) {
	checked, current, err := checkedBeside(ctx, db, s)
	if err != nil {
		return Changed{}, err
	}
	checked = checked.succeeding(current)
	for i := range checked.Themes {
		t, old := &checked.Themes[i], current.withID(checked.Themes[i].ID)
		for _, l := range []list{categories, problems, products} {
			if old != nil && *l.of(&s.Themes[i]) == nil {
				*l.of(t) = *l.of(old)
			}
		}
	}
	if checked, err = checked.Checked(); err != nil {
		return Changed{}, err
	}
	return commit(ctx, db, edits.Edit{Author: author, Action: actionReplace}.With(detail{Set: checked}), &s.Revision)
}

// checkedBeside returns a set as checked, and the stored one.
func checkedBeside(ctx context.Context, db *store.DB, s Set) (checked, current Set, err error) {
	if checked, err = s.Checked(); err != nil {
		return checked, current, err
	}
	current, err = Settle(ctx, db)
	return checked, current, err
}

// succeeding gives each theme the id of the one that it replaces, so that links to it keep working. That is the one
// with its id, or else with its name, or else with its members. Any other theme gets a new id.
func (s Set) succeeding(current Set) Set {
	next, left := s.clone(), current.clone()
	for i := range next.Themes {
		next.Themes[i].ID, next.Themes[i].FormerNames = "", nil
	}
	for _, predecessor := range []func(Theme) *Theme{
		func(t Theme) *Theme { return left.withID(t.ID) },
		func(t Theme) *Theme { return left.named(t.Name) },
		func(t Theme) *Theme { return left.first(t.hasMembersOf) },
		func(Theme) *Theme { return &Theme{ID: newID()} },
	} {
		for i, t := range s.Themes {
			if next.Themes[i].ID != "" {
				continue
			}
			if old := predecessor(t); old != nil {
				id := old.ID
				next.Themes[i].ID = id
				left.Themes = slices.DeleteFunc(left.Themes, func(t Theme) bool { return t.ID == id })
			}
		}
	}
	return next
}

// hasMembersOf reports whether two themes have the same aspects and phrases, or else the same other members.
func (t Theme) hasMembersOf(other Theme) bool {
	compared := []list{aspects, phrases}
	if len(t.Aspects)+len(t.Phrases) == 0 {
		compared = memberLists
	}
	return !slices.ContainsFunc(compared, func(l list) bool { return !slices.Equal(*l.of(&t), *l.of(&other)) })
}

// commit appends an edit if it fits the themes, and if they are at the revision that it may name.
func commit(ctx context.Context, db *store.DB, e edits.Edit, revision *uint64) (Changed, error) {
	e.Area = Area
	stored, err := edits.Append(ctx, db, e, func() error {
		current, err := Settle(ctx, db)
		if err != nil {
			return err
		}
		if revision != nil && *revision != current.Revision {
			return ErrConflict
		}
		d := newDraft(current)
		if err := d.apply(e); err != nil {
			return err
		}
		d.note(d.outgrows(current))
		return d.misfit
	})
	if err != nil {
		return Changed{}, err
	}
	set, err := Settle(ctx, db)
	return Changed{set, stored.ID}, err
}

func newID() string { return idFrom(uuid.NewString()) }

func idFrom(seed string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(seed))) }
