package table

import "testing"

func TestOnlyWordsWithNoResultAreTakenForTypedText(t *testing.T) {
	for _, c := range []struct{ formula, value, want string }{
		{"( the screen broke", "", "=( the screen broke"},
		{") love it", "0", "=) love it"},
		{"A1 quality", "#NAME?", "=A1 quality"},
		{"WOW(really good)", "0", "=WOW(really good)"},
		{`"said ""no"""`, "", `said "no"`},
		{"SUM(B2:B9)", "0", ""},
		{`IF(A2="","none",'My sheet'!$A$2)`, "", ""},
		{"VLOOKUP(A2,Sheet2!A:B,2,FALSE)", "#N/A", ""},
		{"Total", "12", ""},
	} {
		if got, ok := typedAsFormula(c.formula, c.value); ok != (c.want != "") || ok && got != c.want {
			t.Errorf("%q gave %q, %v", c.formula, got, ok)
		}
	}
}
