package e2e

import (
	"strings"
	"testing"

	"opine/internal/testenv"
)

func TestEraseOverwritesEveryRecordOfAReviewAndNoOthersWhateverTheirIDs(t *testing.T) {
	t.Parallel()
	s, stop := onFolder(t, t.TempDir(), "embedded")
	defer stop()
	publish := func(content string, flags ...string) {
		s.run(t, append([]string{"publish", writeFile(t, content)}, flags...)...)
	}
	drain := func() { s.run(t, "run", "--until-idle", "--model", releasedBundle(t)) }
	idOf := func(where string) string { return testenv.Lines(t, s.db, "SELECT id FROM reviews WHERE "+where)[0] }
	const named, dated = "source,author,date,text\n", "id,date,text\n"

	// Namesakes, on two sites and on one, come in two orders. Three reviews move to other ids.
	const first = named + "Google,John,2026-03-04,Aardvark\nYelp,John,2026-03-04,Badger\n" +
		"Yelp,Mary,2026-03-04,Camel\nYelp,Mary,2026-03-04,Dingo"
	const second = named + "Yelp,John,2026-03-04,Badger again\nGoogle,John,2026-03-04,Aardvark again\n" +
		"Yelp,Mary,2026-03-04,Dingo\nYelp,Mary,2026-03-04,Camel"
	const nameless = "text,stars\nEmu,5\nFerret,4\nGecko,3"
	publish(first)
	publish(nameless)
	publish(dated + "1001,2026-01-05,Heron\n1002,2026-01-06,Ibis")
	drain()
	oldFerret := idOf("text = 'Ferret'")
	publish(second)
	publish(nameless, "--source", "shop")
	publish(nameless, "--source", "shop", "--product", "Kettle")
	publish("text,stars\nEmu,5", "--source", "app")
	publish(dated + "1001,2026-02-05,Jackal\n1002,2026-02-06,Koala")
	s.start(t, "erase", "1001").exits(t, 1).says(t, "nothing was erased", "not stored yet")
	drain()
	testenv.Check(t, s.db.Exec(t.Context(), "OPTIMIZE TABLE review_rows FINAL"))

	s.run(t, "erase", idOf("text = 'Aardvark again'"), idOf("text = 'Camel'"), idOf("text = 'Emu' AND source = 'shop'"),
		oldFerret, "1001", "1002@2026-02-06").says(t, "Erased 6 reviews")
	expect := func(records map[string]int) {
		t.Helper()
		for text, want := range records {
			s.expectRecordsWith(t, text, want, "reviews")
		}
		s.expect(t, "SELECT text FROM reviews", strings.Split("Badger again,Dingo,Emu,Gecko,Ibis,Jackal", ",")...)
	}
	records := map[string]int{
		"Aardvark": 0, "Badger": 2, "Camel": 0, "Dingo": 2, "Emu": 1, "Ferret": 0, "Gecko": 3,
		"Heron": 0, "Ibis": 1, "Jackal": 1, "Koala": 0,
	}
	expect(records)
	s.run(t, "erase", "--again")
	expect(records)

	publish(second)
	drain()
	records["Badger"]++
	records["Dingo"]++
	expect(records)
	s.run(t, "replay", "--from", "topic", "--promote")
	expect(records)
}
