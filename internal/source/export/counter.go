package export

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"opine/internal/manual"
	"opine/internal/source/derive"
)

// MaxRows bounds the memory of a file, since each of its ids is counted.
const MaxRows = 20_000_000

var errTooManyRows = manual.See(manual.FileLimits,
	fmt.Errorf("it has more than the limit of %d million rows\nTry: split it into several files", MaxRows/1_000_000))

// counter counts keys in about nine bytes each, which is a third of what a map takes.
type counter struct {
	// A key's first bits choose a list. That is sorted, and has seven more bytes of each key and then its count.
	lists [1 << 12][]uint64
	// beyond has the rest of the few counts that do not fit in a byte.
	beyond map[derive.Digest]int
}

func newCounter() *counter { return &counter{beyond: map[derive.Digest]int{}} }

// find returns a key's list, its entry with a count of 0, and where that belongs.
func (c *counter) find(key derive.Digest) (list *[]uint64, entry uint64, at int, known bool) {
	list, entry = &c.lists[int(binary.BigEndian.Uint16(key[:]))%len(c.lists)], binary.BigEndian.Uint64(key[2:])<<8
	// Hashes are spread evenly, so an entry is close to where its size suggests.
	for at = int(entry >> 32 * uint64(len(*list)) >> 32); at > 0 && (*list)[at-1] >= entry; {
		at--
	}
	for at < len(*list) && (*list)[at] < entry {
		at++
	}
	return list, entry, at, at < len(*list) && (*list)[at]>>8 == entry>>8
}

// add returns how often key has now been added.
func (c *counter) add(key derive.Digest) int {
	list, entry, at, known := c.find(key)
	switch {
	case !known:
		if len(*list) == cap(*list) { // Appending would double it.
			*list = append(make([]uint64, 0, len(*list)+len(*list)/8+2), *list...)
		}
		*list = slices.Insert(*list, at, entry+1)
		return 1
	case uint8((*list)[at]) < math.MaxUint8:
		(*list)[at]++
	default:
		c.beyond[key]++
	}
	return c.count(key)
}

func (c *counter) count(key derive.Digest) int {
	if list, _, at, known := c.find(key); known {
		return int(uint8((*list)[at])) + c.beyond[key]
	}
	return 0
}
