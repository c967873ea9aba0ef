package themes

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func read(t *testing.T, yaml string) Set {
	t.Helper()
	set, err := Read(strings.NewReader(yaml))
	if err != nil {
		t.Fatalf("%q: %v", yaml, err)
	}
	return set
}

func TestAFileAsPeopleTypeItMeansTheSame(t *testing.T) {
	want := Set{
		Themes: []Theme{{Name: "Service", Aspects: []string{"staff", "waiter", "no"}}}, Hidden: []string{"thing"},
	}
	for _, yaml := range []string{
		"themes:\n  Service:\n    aspects: [staff, waiter, 'no']\nhidden: [thing]\n",
		"\uFEFF# Mine\r\n---\r\nThemes:\r\n\r\n  Service:\r\n  - Staff\r\n  - WAITERS\r\n  - no\r\n  - staff\r\n" +
			"Hidden: things\r\n",
		"hidden: thing\nthemes:\n  ' Service ': staff;  waiter, no,\n",
	} {
		if diff := cmp.Diff(want, read(t, yaml), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%q:\n%s", yaml, diff)
		}
	}
}

func TestAMemberIsNamedAsAnAspectInItsLanguageIs(t *testing.T) {
	got := read(t, "themes:\n  Rooms: [Rooms, Habitaciones, les chambres, Betten, camere, colis]").Themes[0].Aspects
	if diff := cmp.Diff([]string{"room", "habitación", "chambre", "bett", "camera", "colis"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAWrongFileIsRefusedWithItsCause(t *testing.T) {
	for yaml, want := range map[string]string{
		"":                                     "empty",
		"Service: [staff]":                     `line 1: "Service" is neither`,
		"themes:\n  A: [staff]\n  B: [Staff]":  `both in "A" and in "B"`,
		"themes:\n  A: [a]\n  a: [b]":          "two themes are called",
		"themes:\n  A: [fan]\nhidden: [fans]":  "hidden",
		"themes:\n  A:\n    aspect: [a]":       `line 3: a theme has`,
		"themes:\n  A: {categories: [post]}":   `"post" is no category`,
		"themes:\n  - name: A":                 "no dash",
		"themes:\n  A: {phrases: ['!!']}":      "has no word",
		"themes: {}\n---\nthemes:\n  A: [a]":   "one document",
		"hidden: " + strings.Repeat("a,", 5e6): "at most",
	} {
		if _, err := Read(strings.NewReader(yaml)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v", yaml, err)
		}
	}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	sets := []Set{
		read(t, "themes: {}"),
		read(t, "themes:\n  A: {categories: [Wrong or missing items], problems: ['12'], products: 'Inn,  The'}"),
		read(t, `themes: {"null": {aspects: ["a, b", "1.10", "#x"], phrases: ["won't: \"go\""]}, "é😍: y": []}`),
	}
	for _, name := range []string{"apps", "electronics", "hotels", "restaurants", "shops"} {
		starter, err := Starter(name)
		if err != nil || len(starter.Themes) < 5 {
			t.Fatalf("%s has %d themes: %v", name, len(starter.Themes), err)
		}
		d := newDraft(sets[len(sets)-1])
		for i := range starter.Themes {
			starter.Themes[i].ID = newID()
		}
		d.join(starter)
		joined, err := d.Checked()
		if err != nil {
			t.Fatal(err)
		}
		sets = append(sets, joined)
	}
	for _, set := range sets {
		var file strings.Builder
		if err := set.Write(&file); err != nil ||
			!cmp.Equal(set, read(t, file.String()), cmpopts.IgnoreFields(Theme{}, "ID", "FormerNames")) {
			t.Errorf("%v\n%s", err, &file)
		}
	}
}

func TestSuggestionsFollowWordsAndStarterSets(t *testing.T) {
	suggest, err := read(t, "themes: {People: [staff, waiter], Power: [battery], Wi-Fi: []}").Suggester()
	for aspect, want := range map[string]string{
		"front desk staff": "People", "battery life": "Power", "waitress": "People", "wifi": "Wi-Fi", "zebra": "",
	} {
		if got := suggest(aspect); err != nil || got != want {
			t.Errorf("%s: %q, %v", aspect, got, err)
		}
	}
}
