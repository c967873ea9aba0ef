package table

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestAQuotedCellPastTheLimitIsOneBadRow(t *testing.T) {
	line := `a ""line"", ` + strings.Repeat("x", 1<<16) + "\n"
	lines := MaxRowBytes/len(line) + 50
	many, overlong := strings.Repeat(line, lines), strings.Repeat("x", MaxRowBytes+100)
	const start = "a,b\nc,d\ne,f\ng,h\ni,j\nk,l\n"
	want := func(next int) []string {
		return []string{"a|b", "2 c|d", "3 e|f", "4 g|h", "5 i|j", "6 k|l", "7 rejected", fmt.Sprint(next, " m|n")}
	}
	expect(t, "many lines.csv", strings.ReplaceAll(start+`x,"`+many+"\"\nm,n\n", "\n", "\r"), Options{},
		want(8+lines)...)
	expect(t, "a long line.csv", start+`x,"one`+"\n"+overlong+"\ny,z\nend\"\nm,n\n", Options{}, want(11)...)

	got, err := read(t, "never closed.csv", start+"x,\"open\n"+strings.ReplaceAll(many, `"`, ""), Options{}, false)
	if !errors.Is(err, errQuote) || !strings.HasPrefix(err.Error(), "line 7:") {
		t.Errorf("got %d rows, %v", len(got), err)
	}
}

func TestTheListIsFoundAfterAnyOtherData(t *testing.T) {
	options := Options{Names: func(name string) Familiarity {
		if name == "text" {
			return Essential
		}
		return Unfamiliar
	}}
	const reviews = `"reviews": [{"text": "Good"}, {"text": "Stale"}]`
	list := "[" + strings.Repeat(`{"sku": "k]}\"7"}, `, 30000) + "{}]"
	for name, content := range map[string]string{
		"a string":       `{"logo": "` + strings.Repeat(`\"\u00e9\\`, 50000) + `", ` + reviews + "}",
		"a list":         "{\n\"products\": " + list + ",\n" + reviews + "\n}",
		"a likely list":  `{"items": ` + list + `, "data": {` + reviews + "}}",
		"in a list":      `[{"sizes": ` + list + ", " + reviews + "}]",
		"in JSON lines":  `{"sizes": ` + list + ", " + reviews + "}\n" + `{"reviews": []}`,
		"in a short one": `{"items": [{"sku": 7}], ` + reviews + "}",
	} {
		got, err := read(t, "a.json", content, options, false)
		if err != nil || len(got) != 3 || !strings.HasPrefix(got[1], "Good") || !strings.HasPrefix(got[2], "Stale") {
			t.Errorf("%s: got %.60q, %v", name, got, err)
		}
	}
}
