package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"opine/internal/eval"
	"opine/internal/testenv"
)

func TestAnotherLanguageIsStoredAndCountedAsSuch(t *testing.T) {
	t.Parallel()
	file := writeFile(t,
		`{"id": "en", "text": "The zip is awful."}`+"\n"+`{"id": "es", "text": "El hotel es terrible y muy caro."}`)
	s := newSetup(t)
	s.run(t, "publish", file)
	s.run(t, "run", "--until-idle")
	s.expect(t, "SELECT language, status, text, sentence_count FROM reviews",
		"en|scored|The zip is awful.|1", "es|unsupported_language|El hotel es terrible y muy caro.|0")
	s.expect(t, "SELECT sum(reviews), sum(reviews_unsupported_language), sum(sentences) FROM coverage_daily", "2|1|1")
	s.run(t, "report").says(t, "2 reviews, 1 with no aspect (1 in an unsupported language).")

	const spanish = "El hotel es muy caro."
	start(t, "score", "--json", "--text", spanish).exits(t, 0).says(t, `"status":"unsupported_language"`)
	start(t, "score", "--json", "--text", spanish, "--any-language").exits(t, 0).says(t, `"status":"scored"`)
}

func TestAMixedExportLeadsToTheMultilingualModelWhichMakesOneProblemOfIt(t *testing.T) {
	t.Parallel()
	file := writeFile(t, `id,text
en,My parcel never arrived.
fr,Je n'ai jamais reçu mon colis.
de,Das Paket ist leider nie angekommen.
es,Las habitaciones estaban muy sucias.
sv,Maten var väldigt dålig och personalen otrevlig.
`)
	const why = "60% of the reviews are in German, Spanish or French"
	const replay = "opine replay --model multilingual --promote"
	s := newSetup(t)
	s.run(t, "publish", file).says(t, why, "Try: opine run --model multilingual")
	s.run(t, "run", "--until-idle")
	s.run(t, "publish", "--dry-run", file).says(t, why, "Try: "+replay)
	s.run(t, "report").says(t, why, "Try: "+replay)
	start(t, "score", file).exits(t, 0).says(t, why, "--model multilingual")
	b := newBrowser(t)
	home := dashboardOf(t, s.start(t, "dashboard", "--listen", "0"))
	b.open(home)
	b.shows("#unread code", replay)

	s.run(t, strings.Fields(replay)[1:]...)
	s.expect(t, "SELECT id, language, status FROM reviews ORDER BY id",
		"de|de|scored", "en|en|scored", "es|es|scored", "fr|fr|scored", "sv|sv|unsupported_language")
	s.expect(t, "SELECT arraySort(groupUniqArray(review_id)) FROM problem_reviews GROUP BY problem_id ORDER BY 1",
		"['de','en','fr']", "['es']")
	s.expect(t, "SELECT aspect, aspect_text, category FROM findings WHERE language = 'es'",
		"habitación|habitaciones|cleanliness")
	b.open(home + "?page=compare&across=language&by=category")
	b.shows("#comparison thead bdi", "German", "English", "Spanish", "French")
	for _, command := range [][]string{{"report"}, {"publish", "--dry-run", file}} {
		if p := s.run(t, command...); strings.Contains(p.stderr.String(), "multilingual") {
			t.Errorf("%s still says: %s", command[0], p.stderr.String())
		}
	}
}

// The floors are a point or two under the model card's figures, since CPUs round differently.
func TestTheMultilingualModelFindsMostComplaintsInRealReviews(t *testing.T) {
	t.Parallel()
	var report struct {
		Pooled struct{ Findings eval.FindingScores }
	}
	labels := writeLines(t, testenv.LabelledFindings(t, "languages"))
	printed := start(t, "eval", "--model", "multilingual", "--json", labels).exits(t, 0).stdout.String()
	testenv.Check(t, json.Unmarshal([]byte(printed), &report))
	if s := report.Pooled.Findings; s.Complaints.F1 < 76 || s.Categories.F1 < 62 || s.Praise.F1 < 82 {
		t.Errorf("got %+v", s)
	}
}
