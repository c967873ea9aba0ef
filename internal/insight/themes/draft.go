package themes

import (
	"cmp"
	"fmt"
	"slices"

	"opine/internal/edits"
)

// maxFormerNames is how many of a theme's earlier names still lead to it.
const maxFormerNames = 10

// The actions on a whole set. Those on one theme are in operation.go.
const (
	actionReplace = "replace"
	actionJoin    = "join"
)

// detail is what the log keeps of an edit to the themes, beside its action and the theme's id.
type detail struct {
	// Given has the name or the members that the operation is about.
	Given Theme `json:"given,omitzero"`
	// Name and Products are those that the theme had when members were added to it.
	Name     string   `json:"name,omitempty"`
	Products []string `json:"products,omitempty"`
	// Set is what replaces or joins the themes.
	Set Set `json:"set,omitzero"`
}

// draft is a set that edits are applied to.
//
// An edit that fitted when it was made may not fit once an earlier one is undone. So each method does the nearest
// thing that loses nothing, and notes in misfit that it had to. A new edit is refused for that, and an old one is not.
type draft struct {
	Set
	// deleted has the ids of the themes that an edit has removed.
	deleted map[string]bool
	misfit  error
}

func newDraft(s Set) *draft { return &draft{Set: s.clone(), deleted: map[string]bool{}} }

func (d *draft) note(misfit error) { d.misfit = cmp.Or(d.misfit, misfit) }

func (d *draft) apply(e edits.Edit) error {
	var with detail
	if err := e.Decode(&with); err != nil {
		return err
	}
	switch e.Action {
	case actionReplace:
		d.replace(with.Set)
	case actionJoin:
		d.join(with.Set)
	case Hide:
		d.hide(with.Given.Aspects)
	case Show:
		d.Hidden = aspects.without(d.Hidden, with.Given.Aspects)
	case Create:
		d.add(d.create(0, e.Target, with.Given.Name, nil), with.Given)
	default:
		d.change(e, with)
	}
	return nil
}

// change applies an edit to a theme that should be there.
func (d *draft) change(e edits.Edit, with detail) {
	t := d.withID(e.Target)
	if t == nil {
		d.note(errDeleted)
		if e.Action != Include || d.deleted[e.Target] {
			return
		}
		// Its creation was undone. That must not take along what others have put in it since.
		t = d.create(0, e.Target, with.Name, with.Products)
	}
	switch e.Action {
	case Rename:
		d.rename(t, with.Given.Name)
	case Delete:
		d.deleted[e.Target] = true
		d.Themes = slices.DeleteFunc(d.Themes, func(t Theme) bool { return t.ID == e.Target })
	case Include:
		d.add(t, with.Given)
	case Exclude:
		for _, l := range lists {
			*l.of(t) = l.without(*l.of(t), *l.of(&with.Given))
		}
		if len(with.Given.Products) > 0 {
			d.noteShared(t)
		}
	}
}

// create puts an empty theme at a place among the others.
func (d *draft) create(at int, id, name string, limitedTo []string) *Theme {
	d.Themes = slices.Insert(d.Themes, at, Theme{ID: id, Name: d.freeName(name, id), Products: limitedTo})
	return &d.Themes[at]
}

// freeName returns the name, with a number after it if another theme has it.
func (d *draft) freeName(name, id string) string {
	free := name
	for n := 2; d.named(free) != nil && d.named(free).ID != id; n++ {
		d.note(invalid("there is already a theme called %q", d.named(name).Name))
		free = qualified(name, fmt.Sprint(n))
	}
	return free
}

// qualified returns a name such as "Price (2)", of no more than the most characters.
func qualified(name, qualifier string) string {
	return singleSpaced(fmt.Sprintf("%.66s (%.30s)", name, qualifier))
}

func (d *draft) rename(t *Theme, name string) {
	name = d.freeName(name, t.ID)
	t.Name, t.FormerNames = name, t.namesBefore(name)
}

// namesBefore returns the theme's former names, once it has taken a new one.
func (t Theme) namesBefore(name string) []string {
	names := slices.DeleteFunc(slices.Concat(t.FormerNames, []string{t.Name}), func(n string) bool { return n == name })
	return names[max(0, len(names)-maxFormerNames):]
}

// add gives a theme products and members. It takes those away from wherever else they are.
func (d *draft) add(t *Theme, given Theme) {
	t.Products = slices.Concat(t.Products, products.without(given.Products, t.Products))
	if len(given.Products) > 0 {
		d.noteShared(t)
	}
	d.takeAway(given, *t)
	hidden := Theme{Aspects: d.Hidden}
	d.take(aspects, given.Aspects, &hidden, *t)
	d.Hidden = hidden.Aspects
	for _, l := range memberLists {
		*l.of(t) = slices.Concat(*l.of(t), l.without(*l.of(&given), *l.of(t)))
	}
}

func (d *draft) hide(given []string) {
	d.takeAway(Theme{Aspects: given}, Theme{})
	d.Hidden = slices.Concat(d.Hidden, aspects.without(given, d.Hidden))
}

// takeAway removes the given members from the themes that overlap their new one.
func (d *draft) takeAway(given, to Theme) {
	for i := range d.Themes {
		if from := &d.Themes[i]; from.ID != to.ID && from.overlaps(to) {
			for _, l := range memberLists {
				d.take(l, *l.of(&given), from, to)
			}
		}
	}
}

func (d *draft) take(l list, members []string, from *Theme, to Theme) {
	had := *l.of(from)
	*l.of(from) = l.without(had, members)
	if len(*l.of(from)) < len(had) {
		d.note(inTwoPlaces(l.without(had, *l.of(from))[0], *from, to))
	}
}

// noteShared is for a theme whose products have changed, so that it may now overlap one with the same member.
func (d *draft) noteShared(t *Theme) {
	for _, other := range d.Themes {
		if other.ID != t.ID {
			d.note(Set{Themes: []Theme{other, *t}}.eachInOnePlace())
		}
	}
}

// replace takes a set whose themes all have ids.
func (d *draft) replace(s Set) {
	s = s.clone()
	for _, old := range d.Themes {
		if t := s.withID(old.ID); t != nil {
			t.FormerNames = old.namesBefore(t.Name)
		} else {
			d.deleted[old.ID] = true
		}
	}
	d.Set = s
}

// join adds the themes of a set. A member that has a place keeps it.
func (d *draft) join(s Set) {
	for _, given := range s.Themes {
		t := cmp.Or(d.withID(given.ID), d.joinedBy(given))
		if t == nil {
			misfit := d.misfit // Nobody chose this name here, so it may take a number.
			t = d.create(len(d.Themes), given.ID, d.nameFor(given), given.Products)
			d.misfit = misfit
		}
		d.add(t, d.unplaced(given, *t))
	}
	d.hide(d.unplaced(Theme{Aspects: s.Hidden}, Theme{}).Aspects)
}

// joinedBy returns the theme that another becomes part of when it is added, or nil.
func (s Set) joinedBy(given Theme) *Theme {
	t := s.named(s.nameFor(given))
	if t == nil || !given.suits(*t) {
		return nil
	}
	return t
}

// nameFor tells an added theme from one of the same name that is for other products.
func (s Set) nameFor(given Theme) string {
	if namesake := s.named(given.Name); namesake != nil && !given.suits(*namesake) {
		return qualified(given.Name, given.Products[0])
	}
	return given.Name
}

// suits reports whether the theme's members are meant for another's products.
func (t Theme) suits(other Theme) bool {
	return len(t.Products) == 0 ||
		slices.Equal(slices.Sorted(slices.Values(t.Products)), slices.Sorted(slices.Values(other.Products)))
}

// unplaced returns those of the given members that a theme can have without taking them from anywhere.
func (s Set) unplaced(given, to Theme) (free Theme) {
	for _, l := range memberLists {
		placed := slices.Clone(*l.of(&Theme{Aspects: s.Hidden}))
		for _, t := range s.Themes {
			if len(*l.of(&given)) > 0 && t.overlaps(to) {
				placed = append(placed, *l.of(&t)...)
			}
		}
		*l.of(&free) = l.without(*l.of(&given), placed)
	}
	return free
}
