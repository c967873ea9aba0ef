package eval

import (
	"strings"
	"testing"
)

const (
	screen = `{"aspect":{"text":"screen","start":7,"end":13},"opinion":{"start":2,"end":6},"sentiment":"Positive"}`
	hinge  = `{"aspect":{"start":20,"end":25},"opinion":{"start":15,"end":19},"sentiment":"negative"}`
	may    = `{"aspect":{"start":30,"end":33},"opinion":{"start":27,"end":29},"sentiment":"neutral"}`
)

func review(first, second string) string {
	return `{"text":"😍 Nice screen, weak hinge. In May. Yes.","sentences":[{"start":0,"end":26,"triplets":[` + first +
		`]},{"start":27,"end":34,"triplets":[` + second + `]},{"start":35,"end":39}]}` + "\n"
}

func TestOnlyExactTripletsCount(t *testing.T) {
	labelled, err := ReadLabels(strings.NewReader(review(screen+","+hinge, "")))
	if err != nil {
		t.Fatal(err)
	}
	wrong := strings.Replace(hinge, "negative", "positive", 1) + "," + strings.Replace(hinge, `"end":19`, `"end":25`, 1)
	found, err := ReadLabels(strings.NewReader(review(screen+","+wrong, may)))
	if err != nil {
		t.Fatal(err)
	}
	want := Scores{Reviews: 1, Labelled: 2, Found: 4, Right: 1, Precision: 25, Recall: 50, F1: 100. / 3, FalseAlarms: 50}
	if got := compare(labelled, found); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestABadLabelIsNamedByLine(t *testing.T) {
	for line, want := range map[string]string{
		review(strings.Replace(screen, `"start":7`, `"start":10`, 1), ""): `line 2: offsets 10 to 13 hold "een"`,
		review(strings.Replace(hinge, "25", "99", 1), ""):                 "line 2: offsets 20 to 99 are no span",
		review(strings.Replace(hinge, "negative", "NEG", 1), ""):          "line 2: sentiment must be",
		`{"text":"Not labelled."}`:                                        `line 2: it has no "sentences"`,
		"id,text":                                                         "line 2: it is not a result in JSON",
	} {
		if _, err := ReadLabels(strings.NewReader(review(screen, "") + line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
