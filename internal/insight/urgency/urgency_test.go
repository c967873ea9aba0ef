package urgency

import (
	"fmt"
	"strings"
	"testing"

	"opine/schemas"
)

func complaint(category, phrase string) []schemas.Sentence {
	return []schemas.Sentence{schemas.NewSentence(0, 0, schemas.Finding{
		Phrase: schemas.Span{Text: phrase}, Kind: schemas.Fact, Sentiment: schemas.Negative, Category: category,
		Confidence: 0.8,
	})}
}

func TestEachReasonComesWithTheWordsThatShowIt(t *testing.T) {
	for text, want := range map[string]string{
		"Dead app":                                     "",
		"Fix it or I will take LEGAL ACTION.":          "legal: LEGAL ACTION",
		"Sue at the food court was rude.":              "",
		"Fix it. If not I will sue.":                   "legal: will sue",
		"No reply, legal action is next.":              "legal: legal action",
		"I am not going to sue.":                       "",
		"I had to uninstall it and start again.":       "",
		"The charger caught fire.":                     "safety: caught fire",
		"Nobody was injured, but poor hospitality.":    "",
		"I got so sick of the ads.":                    "",
		"I still haven’t had a refund. Never again!":   "money: still haven’t had a refund, leaving: Never again",
		"It never works. Refund policy is fine.":       "",
		"Ich schalte meinen Anwalt ein":                "legal: Anwalt",
		"Toujours pas de remboursement, plus jamais !": "money: pas de remboursement, leaving: plus jamais",
		"Cobraram duas vezes, vou ao Procon":           "legal: Procon, money: Cobraram duas",
		"Ce n'est pas dangereux, mais c'est cher":      "",
		"Tuvimos una intoxicación":                     "safety: intoxicación",
	} {
		var got []string
		for _, s := range Signs(text, 1, nil) {
			got = append(got, fmt.Sprint(s.Reason, ": ", s.Words))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s gave %q, want %q", text, got, want)
		}
	}
}

func TestGraverWordsGiveMorePoints(t *testing.T) {
	fault := complaint("faults", "broke")
	falling := []float64{
		Points(Signs("I was charged twice, $1,200 in all, and my lawyer has the papers.", 1, fault)),
		Points(Signs("My lawyer has the papers.", 1, fault)),
		Points(Signs("I was charged twice, $1,200 in all.", 1, fault)),
		Points(Signs("I was charged twice, $12.50 in all.", 1, fault)),
		Points(Signs("The blade flew off.", 1, complaint("safety", "flew off"))),
		Points(Signs("I still haven't received my refund.", 1, fault)),
		Points(Signs("I was charged twice, but they refunded it.", 1, fault)),
		Points(Signs("It broke. Never again.", 1, fault)),
		Points(Signs("I am a lawyer, and this keeps my son from getting injured.", 5, nil)),
	}
	for i := 1; i < len(falling); i++ {
		if falling[i] >= falling[i-1] || falling[len(falling)-1] != 0 {
			t.Fatalf("the points do not fall to 0: %v", falling)
		}
	}
}

func TestAThreatCountsAtOneStarThoughTheModelFoundOnlyPraise(t *testing.T) {
	praise := []schemas.Sentence{schemas.NewSentence(0, 0, schemas.Finding{Sentiment: schemas.Positive})}
	const text = "Great job. See you in court."
	if low, high := Signs(text, 1, praise), Signs(text, 5, praise); len(low) != 1 || len(high) != 0 {
		t.Errorf("one star gave %v, and five %v", low, high)
	}
}
