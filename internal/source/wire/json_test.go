package wire

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestTheQuickReaderOfJSONAgreesWithTheStandardOne(t *testing.T) {
	const message = `{"id": 12345678901234567890, "a": -0.5e+3, "a": [], "t\u0065xt": "x\n\"\\\/\u00e9\u0000 é", ` +
		`"": {"b": [true, false, null, {}, [1E2, ""]]}, "end": "\\"}`
	edits := append(strings.Split(`{}[]",:\-+.e01 tun`+"\t\n\x00\x7f", ""), "", "\xff", `\ud83d`, `\ude0d`, "\u00a0")
	rng, quick := rand.New(rand.NewPCG(1, 1)), 0
	for range 20_000 {
		at := rng.IntN(len(message))
		data := []byte(message[:at] + edits[rng.IntN(len(edits))] + message[at+rng.IntN(2):])
		got, ok := plainJSON(data)
		if !ok {
			continue
		}
		quick++
		if want, err := anyJSON(data); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q gives %#v, want %#v, %v", data, got, want, err)
		}
	}
	if quick < 2000 {
		t.Errorf("it took only %d messages", quick)
	}
}
