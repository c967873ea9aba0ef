package export

import (
	"math"

	"opine/internal/source/derive"
)

// counter counts keys by their first eight bytes, in about twenty bytes each.
type counter struct {
	counts map[[8]byte]uint8
	// beyond has the rest of the few counts that do not fit in a byte.
	beyond map[[8]byte]int
}

func newCounter() *counter { return &counter{map[[8]byte]uint8{}, map[[8]byte]int{}} }

// add returns how often key has now been added.
func (c *counter) add(key derive.Digest) int {
	short, before := [8]byte(key[:]), c.count(key)
	if before < math.MaxUint8 {
		c.counts[short]++
	} else {
		c.beyond[short]++
	}
	return before + 1
}

func (c *counter) count(key derive.Digest) int {
	return int(c.counts[[8]byte(key[:])]) + c.beyond[[8]byte(key[:])]
}
