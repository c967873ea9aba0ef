package export

import (
	"strconv"
	"testing"

	"opine/internal/source/derive"
)

func TestEveryKeyIsCountedExactly(t *testing.T) {
	var hasher derive.Hasher
	c, want := newCounter(), map[derive.Digest]int{}
	for i := range 60_000 {
		key := hasher.Sum(strconv.Itoa(i % 20_000 * min(i%7, 1))) // A seventh of them are one key.
		if want[key]++; c.add(key) != want[key] || c.count(key) != want[key] {
			t.Fatalf("key %d was counted %d times, want %d", i, c.count(key), want[key])
		}
	}
	if n := c.count(hasher.Sum("another")); n != 0 {
		t.Errorf("a key that was never added has %d", n)
	}
}
