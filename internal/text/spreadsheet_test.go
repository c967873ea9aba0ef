package text

import (
	"strings"
	"testing"
)

func TestNoPartOfACellRunsAsAFormulaAndTheTextComesBack(t *testing.T) {
	for typed, want := range map[string]string{
		"Bad fan;=1+1;ok":   "Bad fan;'=1+1;ok",
		"a\t@b\n+c\r\n-d":   "a\t'@b\n'+c\r\n'-d",
		`a; =1;"=2";;=3`:    `a;' =1;'"=2";;'=3`,
		"=1":                "'=1",
		"\t=1":              "'\t'=1",
		"'=1;'=2":           "''=1;''=2",
		"it's 1+1; a-b, ok": "it's 1+1; a-b, ok",
	} {
		if got := ForSpreadsheet(typed); got != want {
			t.Errorf("%q gave %q, want %q", typed, got, want)
		}
	}
	texts := []string{""}
	for i := 0; len(texts[i]) < 5; i++ {
		for _, next := range strings.Split("a=;'\" \t\n", "") {
			texts = append(texts, texts[i]+next)
		}
	}
	for _, typed := range texts {
		if back := FromSpreadsheet(ForSpreadsheet(typed)); back != typed {
			t.Fatalf("%q came back as %q", typed, back)
		}
	}
}
