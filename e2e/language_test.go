package e2e

import "testing"

func TestAnotherLanguageIsStoredAndCountedAsSuch(t *testing.T) {
	t.Parallel()
	file := writeFile(t,
		`{"id": "en", "text": "The zip is awful."}`+"\n"+`{"id": "es", "text": "El hotel es terrible y muy caro."}`)
	s := newSetup(t)
	s.run(t, "publish", file)
	s.run(t, "run", "--until-idle")
	s.expect(t, "SELECT id, status, text, sentence_count FROM reviews",
		"en|scored|The zip is awful.|1", "es|unsupported_language|El hotel es terrible y muy caro.|0")
	s.expect(t, "SELECT sum(reviews), sum(reviews_unsupported_language), sum(sentences) FROM coverage_daily", "2|1|1")
	s.run(t, "report").says(t, "2 reviews, 1 without a triplet (1 in an unsupported language).")

	const spanish = "El hotel es muy caro."
	start(t, "score", "--json", "--text", spanish).exits(t, 0).says(t, `"status":"unsupported_language"`)
	start(t, "score", "--json", "--text", spanish, "--any-language").exits(t, 0).says(t, `"status":"scored"`)
}
