package text

import (
	"math/rand/v2"
	"testing"
)

func TestAWordMapHoldsWhatAPlainMapDoes(t *testing.T) {
	var quick WordMap[int]
	plain, rng := map[string]int{}, rand.New(rand.NewPCG(1, 1))
	for i := range 20_000 {
		letters := make([]byte, rng.IntN(longestShortWord+3))
		for at := range letters {
			letters[at] = "\x00\x01\xff"[rng.IntN(3)]
		}
		word := string(letters)
		want, known := plain[word]
		if got, found := quick.Get(word); got != want || found != known {
			t.Fatalf("%q gives %d, %v, want %d, %v", word, got, found, want, known)
		}
		plain[word] = i
		quick.Set(word, i)
	}
}
