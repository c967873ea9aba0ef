package text

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Plain words between spaces take shortcuts through the rules. A tab means the same as a space, and takes none.
func TestShortcutsForPlainTextChangeNothing(t *testing.T) {
	parts := append(slices.Clone(awkward), " ", " ", " ", " the ", " rooms ", "Glasses", " wasn", " 5 ", " of ")
	rng := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		var text strings.Builder
		for range rng.IntN(12) {
			text.WriteString(parts[rng.IntN(len(parts))])
		}
		spaced := text.String()
		tabbed := strings.ReplaceAll(spaced, " ", "\t")
		if !slices.Equal(Words(spaced), Words(tabbed)) {
			t.Fatalf("%q has the words %v, want %v", spaced, Words(spaced), Words(tabbed))
		}
		if got, want := Sentences(spaced, "en"), Sentences(tabbed, "en"); !slices.Equal(got, want) {
			t.Fatalf("%q has the sentences %v, want %v", spaced, got, want)
		}
	}
	for word := range strings.FieldsSeq("a the s is of rooms glasses batteries men news") {
		if got, want := AspectName(word, "en"), AspectName("\t"+word, "en"); got != want {
			t.Errorf("%q is named %q, want %q", word, got, want)
		}
	}
}
