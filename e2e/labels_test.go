package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"opine/internal/eval"
	"opine/internal/testenv"
)

func TestEvalGivesAModelFullMarksOnItsOwnResults(t *testing.T) {
	t.Parallel()
	reviews := testenv.SampleReviews(t)[:40]
	reviews[0].Text = "&amp;lt;b&amp;gt; <b>Tea &amp; cake</b>. &lt;br&gt; The soup was cold."
	results := start(t, "score", "--json", writeLines(t, reviews)).exits(t, 0).stdout.String()
	start(t, "eval", "--json", writeFile(t, results)).exits(t, 0).says(t, `"mean_f1":100,`)
	flipped := writeFile(t, strings.NewReplacer(`"positive"`, `"negative"`, `"negative"`, `"neutral"`, `"neutral"`,
		`"positive"`).Replace(results))
	start(t, "eval", "--json", writeFile(t, results), flipped).exits(t, 0).says(t, `"mean_f1":50,`)

	one := start(t, "score", "--json", "--text", "Great screen. Rude staff.").exits(t, 0).stdout.String()
	start(t, "eval", "--json", writeFile(t, one)).exits(t, 0).says(t, `"mean_f1":100,`)
}

func TestACorrectedSheetIsReadBackAsLabels(t *testing.T) {
	t.Parallel()
	reviews := writeFile(t,
		"id,text\n=1+1,\"Great screen, but the hinge is weak. Bought it in May.\"\nb,@Ann the décor was awful.\n")
	sheet := start(t, "score", reviews, "--csv").exits(t, 0).stdout.String()
	for _, row := range []string{
		"\ufeffreview,sentence,aspect,opinion,sentiment,confidence,kind,category\n",
		`'=1+1,"Great screen, but the hinge is weak.",hinge,weak,negative,`,
		"'=1+1,Bought it in May.,,,,,,\n",
		"b,'@Ann the décor was awful.,décor,awful,negative,",
	} {
		if !strings.Contains(sheet, row) {
			t.Fatalf("the sheet lacks %q:\n%s", row, sheet)
		}
	}
	start(t, "eval", "--json", writeFile(t, sheet)).exits(t, 0).says(t, `"mean_f1":100,`)
	start(t, "labels", writeFile(t, sheet)).exits(t, 0).says(t, `"text":"décor","start":9,"end":14,"name":"décor"`)

	corrected := writeFile(t, strings.Replace(sheet, "weak,negative", "weak,neutral", 1))
	var scores struct{ Pooled struct{ Labelled, Right int } }
	testenv.Check(t, json.Unmarshal([]byte(start(t, "eval", "--json", corrected).exits(t, 0).stdout.String()), &scores))
	if scores.Pooled.Labelled != 3 || scores.Pooled.Right != 2 {
		t.Errorf("got %+v", scores)
	}
	start(t, "eval", "--wrong", corrected).exits(t, 0).
		says(t, "missed  hinge  weak  neutral", "extra   hinge  weak  negative")
	start(t, "eval", writeFile(t, strings.Replace(sheet, ",hinge,", ",lid,", 1))).exits(t, 1).
		says(t, `line 3: the aspect "lid"`)
}

func TestLeastSureKeepsThatManySentences(t *testing.T) {
	t.Parallel()
	reviews := writeLines(t, testenv.SampleReviews(t)[:40])
	sheet := start(t, "score", reviews, "--csv", "--least-sure", "5").exits(t, 0).stdout.String()
	if labels := start(t, "labels", writeFile(t, sheet)).exits(t, 0).stdout.String(); strings.Count(labels, "\n") != 5 {
		t.Errorf("got:\n%s", sheet)
	}
	start(t, "score", reviews, "--least-sure", "5").exits(t, 2).says(t, "needs --csv")
	start(t, "score", reviews, "--csv", "--least-sure", "5", "--threshold", "2").exits(t, 2).says(t, "between 0 and 1")
}

// The floors are a point or two under the model card's figures, since CPUs round differently.
func TestTheBuiltinModelFindsMostComplaintsInRealReviews(t *testing.T) {
	t.Parallel()
	var report struct {
		Pooled struct{ Findings eval.FindingScores }
	}
	labels := writeLines(t, testenv.LabelledFindings(t, "english"))
	testenv.Check(t, json.Unmarshal([]byte(start(t, "eval", "--json", labels).exits(t, 0).stdout.String()), &report))
	s := report.Pooled.Findings
	if s.Complaints.Labelled < 800 || s.Complaints.Recall < 80 || s.Complaints.F1 < 78.5 ||
		s.CloseComplaints.F1 < 70 || s.Categories.F1 < 66 || s.Praise.F1 < 82 || s.Requests.F1 < 60 {
		t.Errorf("got %+v", s)
	}
}
