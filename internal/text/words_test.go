package text

import (
	"strings"
	"testing"
)

// Stored bundles name these rules, so a failure here is mended by a new name, and never by a new expectation.
func TestReleasedWordRulesNeverChange(t *testing.T) {
	const s = "It WASN’T great... isn't it's 4.5/5!!? Cafe\u0301\u200bwi-fi\x7f😀😀 don'ts 日本語 ½_x"
	for rules, want := range map[string]string{
		"opine-words-1": "It|WASN’T|great|...|isn't|it|'|s|4|.|5|/|5|!!|?|Cafe\u0301|wi|-|fi|😀😀|don|'|ts|日本語|½|_|x",
	} {
		var words []string
		for _, word := range WordsBy(rules)(nil, s) {
			words = append(words, s[word.Start:word.End])
		}
		if got := strings.Join(words, "|"); got != want {
			t.Errorf("%s gives %s", rules, got)
		}
	}
	if WordsBy("opine-words-0") != nil {
		t.Error("unknown rules split words")
	}
}
