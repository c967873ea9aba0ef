package insight

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"opine/aggregate"
	"opine/internal/insight/insighttest"
	"opine/internal/insight/themes"
	"opine/internal/store"
	"opine/internal/testenv"
)

// largestThemes returns 200 themes with 5,000 aspects and 500 phrases, each of 100 characters from an alphabet.
func largestThemes(alphabet string) (set themes.Set) {
	rng, letters := rand.New(rand.NewPCG(1, 2)), []rune(alphabet)
	text := func(wordLength int) string {
		characters := make([]rune, 100)
		for i := range characters {
			characters[i] = letters[rng.IntN(len(letters))]
			if i%(wordLength+1) == wordLength && i < 99 {
				characters[i] = ' '
			}
		}
		return string(characters)
	}
	for i := range 200 {
		theme := themes.Theme{Name: text(9)}
		for range 25 {
			theme.Aspects = append(theme.Aspects, text(9))
		}
		for range 2 + i%2 {
			theme.Phrases = append(theme.Phrases, text(1+rng.IntN(8)))
		}
		set.Themes = append(set.Themes, theme)
	}
	return set
}

func TestThemesWorkAtEveryLimitAndAreRefusedPastIt(t *testing.T) {
	for _, alphabet := range []string{"bcdfghjklmnpqrtvwz", "бвгджé客房服务𠀀𠀁𠀂"} {
		set := largestThemes(alphabet)
		first, last := set.Themes[0], set.Themes[199]
		r, db := stored(t,
			review{Says: "Bad " + first.Aspects[24] + ".", Day: "2025-01-01", Stars: 1},
			review{Says: "Well, " + strings.ToUpper(strings.ReplaceAll(last.Phrases[2], " ", " — ")) + ".", Stars: 2},
			review{Says: "Bad " + last.Aspects[0] + ". Oh " + first.Phrases[0] + ".", Day: "2025-01-02", Stars: 3},
			review{Says: "Good fan. " + last.Phrases[0] + "x.", Day: "2025-01-02", Stars: 5})
		var file strings.Builder
		testenv.Check(t, set.Write(&file))
		setThemes(t, db, file.String())
		must(themes.Add(t.Context(), db, set, ""))
		var storedFile strings.Builder
		testenv.Check(t, must(themes.Load(t.Context(), db)).Write(&storedFile))
		same(t, "the stored themes", storedFile.String(), file.String())
		if size := len(must(json.Marshal(set))); size > themes.MaxBytes {
			t.Errorf("as JSON they have %d bytes", size)
		}

		byTheme := Filter{By: ByTheme}
		for _, from := range []string{"the rows", "the figures"} {
			complaints := map[string]uint64{}
			for _, s := range must(r.Overview(t.Context(), byTheme, Ranking{Limit: 200}, "")).Subjects {
				complaints[s.Name] = s.Negative
			}
			same(t, "complaints from "+from, complaints, map[string]uint64{first.Name: 2, last.Name: 2})
			testenv.Check(t, aggregate.New(db).Refresh(t.Context()))
		}
		found := must(r.Reviews(t.Context(), byTheme, Search{Subject: last.Name}, 0, 10))
		same(t, "the reviews of a theme", len(found.Reviews), 2)
		same(t, "aspects in no theme", len(must(r.Unthemed(t.Context(), ""))), 1)

		for what, extra := range map[string]themes.Set{
			"a theme":  {Themes: []themes.Theme{{Name: "more"}}},
			"a hidden": {Hidden: []string{"more"}},
			"a phrase": {Themes: []themes.Theme{{Name: first.Name, Phrases: []string{"more"}}}},
		} {
			if _, err := themes.Add(t.Context(), db, extra, ""); !errors.Is(err, themes.ErrInvalid) {
				t.Errorf("%s more: %v", what, err)
			}
		}
	}
}

// Release 0.1.0 stored a pattern beside the phrases, which ClickHouse cannot compile if they are many.
func TestThemesThatTheFirstReleaseCouldNotSearchWorkOnceMigrated(t *testing.T) {
	db, _ := servers.Database(t)
	must(db.MigrateTo(t.Context(), "006_rollup_states.sql"))
	var phrases, words, patterns []string
	for i := range 300 {
		phrase := fmt.Sprint("it did not work on day ", i)
		phrases, words = append(phrases, phrase), append(words, " "+phrase+" ")
		patterns = append(patterns, "(?i:"+strings.ReplaceAll(phrase, " ", `[^\pL\pN\pM]+`)+")")
	}
	testenv.Check(t, db.Insert(t.Context(), "INSERT INTO theme_sets "+
		"(revision, names, any_phrase, `phrases.theme`, `phrases.phrase`, `phrases.words`)", [][]any{
		{
			uint64(
				1,
			),
			[]string{"Faults"},
			strings.Join(patterns, "|"),
			slices.Repeat([]string{"Faults"}, 300),
			phrases,
			words,
		},
	}))
	must(db.Migrate(t.Context()))
	version := must(db.RegisterFirst(t.Context(), store.Version{Bundle: "stand-in"}, nil))
	insighttest.Store(t, db, version.ID, review{Says: "It did not work on day 299."}, review{Says: "On day 29."})
	same(t, "the figures", lines(must(New(db).Subjects(t.Context(), Filter{By: ByTheme}, all))),
		[]string{"Faults|1|0|0|1|1"})
}
