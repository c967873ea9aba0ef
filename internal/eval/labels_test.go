package eval

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"opine/schemas"
)

func said(labelled []schemas.Result) (lines []string) {
	for _, r := range labelled {
		line := r.Text
		for _, t := range r.Sentences[0].Triplets {
			line += fmt.Sprintf(" | %s@%d %s@%d %s",
				t.Aspect.Text, t.Aspect.Start, t.Opinion.Text, t.Opinion.Start, t.Sentiment)
		}
		for _, o := range r.Sentences[0].Overall {
			line += fmt.Sprintf(" | %s@%d %s", o.Opinion.Text, o.Opinion.Start, o.Sentiment)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestASheetIsReadAsPeopleSaveIt(t *testing.T) {
	want := []string{"é, the soup wasn’t hot | soup@7 wasn’t hot@12 negative", "- Love it | Love@2 positive", "In May"}
	for name, sheet := range map[string]string{
		"clean": "review,sentence,aspect,opinion,sentiment,confidence\n" +
			"a,\"é, the soup wasn’t hot\",soup,wasn’t hot,negative,0.9\n" +
			"a,'- Love it,,Love,positive,0.8\nb,In May,,,,\n",
		"retyped": "\ufeffLabels for March\r\n\r\nSentiment; Opinion ;Aspect;Sentence;Notes\r\n" +
			"NEG;“Wasn't  hot”; Soup ;é, the soup wasn’t hot;ok\r\n" +
			";;;;\r\nPositive ;love;;- Love it;\r\n;;;In May;\r\n",
	} {
		if diff := cmp.Diff(want, said(read(t, sheet))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestKindsAndCategoriesAreReadAsPeopleTypeThem(t *testing.T) {
	labelled := read(t, "Category;KIND;sentence;aspect;opinion;sentiment\n"+
		"Ease of use;Request ;Add a menu, it never opens;menu;Add a menu;\nFAULTS;fact;;;never opens;neg\n"+
		"food;opinion;In May;;;\n")
	var got []string
	for _, f := range append(findings(labelled[0]), findings(labelled[1])...) {
		got = append(got, fmt.Sprint(f.Phrase.Text, " ", f.Kind, " ", f.Sentiment, " ", f.Category))
	}
	want := []string{"Add a menu request neutral ease-of-use", "never opens fact negative faults"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestARepeatedWordMeansTheClosestOneNotYetTaken(t *testing.T) {
	const sentence = "good soup and then bread that was good"
	got := said(read(t,
		header+sentence+",bread,good,pos\n,soup,good,pos\nbad tea and bad tea,tea,bad,neg\n,tea,bad,neg\n"))
	want := []string{
		sentence + " | bread@19 good@34 positive | soup@5 good@0 positive",
		"bad tea and bad tea | tea@4 bad@0 negative | tea@16 bad@12 negative",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestABadLabelIsNamedByLine(t *testing.T) {
	const result = `{"text":"😍 Nice screen","sentences":[{"start":0,"end":13,"triplets":[` +
		`{"aspect":{"text":"screen","start":7,"end":13},"opinion":{"start":2,"end":6},"sentiment":"Positive"}]}]}` +
		"\n"
	const row = header + "Nice screen,screen,Nice,positive\n"
	for content, want := range map[string]string{
		result + strings.Replace(result, `"start":7`, `"start":10`, 1): `line 2: offsets 10 to 13 hold "een"`,
		result + strings.Replace(result, `"end":6`, `"end":99`, 1):     "line 2: offsets 2 to 99 are no span",
		result + strings.Replace(result, `"end":13`, `"end":99`, 1):    "line 2: offsets 0 to 99 are no sentence",
		result + strings.Replace(result, "Positive", "happy", 1):       "line 2: sentiment must be",
		result + `{"text":"Not labelled."}`:                            `line 2: it has no "sentences"`,
		row + "Bad screens,screen,Bad,negative": `line 3: the aspect "screen" is not in ` +
			`the sentence`,
		row + "Bad tea,tea,,negative\nOk,,fine,neutral": "line 3: it has no opinion: " +
			"copy the words that give it, or empty the aspect and the sentiment too\nline 4: the opinion",
		row + "Bad tea,tea,Bad,":                 "line 3: sentiment must be",
		row + "Nice screen,screen,Nice,negative": "line 3: an earlier row gives",
		withKinds + "a,Bad tea,tea,Bad,neg,gripe,food": `line 2: kind must be opinion, ` +
			`fact or request, not "gripe"`,
		withKinds + "a,Bad tea,tea,Bad,neg,fact,drinks":  `line 2: "drinks" is no category`,
		withKinds + "a,Add tea,tea,Add tea,neg,request,": "line 2: a request is neutral",
		"id,text\n1,Nice screen":                         `no column "sentence"`,
		header:                                           "no labelled reviews",
	} {
		if _, err := ReadLabels(t.Context(), "labels", strings.NewReader(content), ""); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheLeastSureIncludeALowRatedReviewWithoutAComplaint(t *testing.T) {
	sheet := Sheet{Threshold: 0.5, LeastSure: 1}
	for id, c := range map[string]struct {
		label string
		stars float64
	}{"happy": {"Came today.,,,,,", 5}, "overlooked": {"Came in May.,,,,,", 1}, "found": {"Bad.,,Bad,neg,,", 1}} {
		result := read(t, withKinds+"a,"+c.label)[0]
		result.ID, result.Rating = id, &c.stars
		sheet.Rows(result)
	}
	if rows := sheet.Rest(); len(rows) != 1 || rows[0][0] != "overlooked" {
		t.Errorf("got %q", rows)
	}
}

func TestTheLeastSureSentencesComeFirstAndOnce(t *testing.T) {
	sheet := Sheet{Threshold: 0.5, LeastSure: 2}
	for i, confidence := range []float64{0.99, 0.45, 0.45, 0.9, 0.15, 0.6, 0.95, 0.8} {
		result := read(t, fmt.Sprintf("%sa,Good tea %v,tea,Good,positive,opinion,food", withKinds, confidence))[0]
		result.ID, result.Sentences[0].Triplets[0].Confidence = fmt.Sprint(i), confidence
		if rows := sheet.Rows(result); rows != nil {
			t.Fatalf("got %q before the end", rows)
		}
	}
	want := [][]string{
		{"1", "Good tea 0.45", "", "", "", "", "", ""},
		{"5", "Good tea 0.6", "tea", "Good", "positive", "0.60", "opinion", "food"},
	}
	if diff := cmp.Diff(want, sheet.Rest()); diff != "" {
		t.Error(diff)
	}
}
