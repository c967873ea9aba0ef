package cli

import (
	"strings"
	"testing"

	"opine/internal/eval"
	"opine/internal/insight"
	"opine/internal/testenv"
	"opine/schemas"
)

func TestAReportOpensInExcelAsText(t *testing.T) {
	var aspects, themes strings.Builder
	testenv.Check(t, aspectReport{Aspects: []insight.AspectTotal{{Aspect: "fan;=1+1;ok"}}}.writeCSV(&aspects))
	testenv.Check(t, themeReport{}.writeCSV(&themes))
	if !strings.HasPrefix(aspects.String(), "\ufeffaspect,") || !strings.HasPrefix(themes.String(), "\ufefftheme,") ||
		!strings.Contains(aspects.String(), "\nfan;'=1+1;ok,") {
		t.Errorf("got %q and %q", &aspects, &themes)
	}
}

func TestAGuardedSheetReadsBackUnchanged(t *testing.T) {
	const sentence = "'=Bad fan;=1+1;'-ok"
	var out strings.Builder
	sheet := &resultSheet{out: &out}
	testenv.Check(t, sheet.write(schemas.Result{
		Review: schemas.Review{ID: "a;=b", Text: sentence}, Status: schemas.Scored,
		Sentences: []schemas.Sentence{schemas.NewSentence(0, len(sentence))},
	}))
	testenv.Check(t, sheet.end())
	labels, err := eval.ReadLabels(t.Context(), "labels.csv", strings.NewReader(out.String()), "")
	if err != nil || strings.Contains(out.String(), ";=") || len(labels) != 1 || labels[0].Text != sentence ||
		labels[0].ID != "a;=b" {
		t.Errorf("%q gave %+v, %v", &out, labels, err)
	}
}
