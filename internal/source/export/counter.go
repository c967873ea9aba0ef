package export

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"os"

	"opine/internal/source/derive"
	"opine/internal/source/table"
)

const (
	// keysInMemory take about 6 MB, and are more than most exports have.
	keysInMemory = 200_000
	// slotBytes hold a digest and its count, which is 0 in a free slot.
	slotBytes = int64(len(derive.Digest{}) + 4)
)

// counter counts keys exactly, in memory that does not grow with their number: those past a limit
// go to a hash table in a temporary file.
type counter struct {
	memory map[derive.Digest]uint32
	limit  int
	// expected is how many keys there may be, so that the file seldom has to grow.
	expected    int64
	file        *os.File
	slots, used int64
	probed      [8 * slotBytes]byte
}

func newCounter(expected int) *counter {
	return &counter{memory: map[derive.Digest]uint32{}, limit: keysInMemory, expected: int64(expected)}
}

// add returns how often key has now been added.
func (c *counter) add(key derive.Digest) (int, error) {
	if n := c.memory[key]; n > 0 || len(c.memory) < c.limit {
		c.memory[key] = n + 1
		return int(n + 1), nil
	}
	if c.used*2 >= c.slots {
		if err := c.grow(); err != nil {
			return 0, err
		}
	}
	return c.addToFile(key, 1)
}

func (c *counter) addToFile(key derive.Digest, more uint32) (int, error) {
	// A run of slots goes on past the last one, where the file reads as free, so it never wraps.
	for offset := int64(binary.BigEndian.Uint64(key[:])%uint64(c.slots)) * slotBytes; ; {
		n, err := c.file.ReadAt(c.probed[:], offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		}
		clear(c.probed[n:])
		for rest := c.probed[:]; len(rest) > 0; rest, offset = rest[slotBytes:], offset+slotBytes {
			count := binary.BigEndian.Uint32(rest[len(key):])
			if count > 0 && derive.Digest(rest) != key {
				continue
			}
			if count == 0 {
				c.used++
			}
			_, err := c.file.WriteAt(binary.BigEndian.AppendUint32(append(rest[:0], key[:]...), count+more), offset)
			return int(count + more), err
		}
	}
}

// grow moves the counts to a larger file.
func (c *counter) grow() error {
	file, err := table.Scratch()
	if err != nil {
		return err
	}
	old := c.file
	c.file, c.slots, c.used = file, max(4*c.slots, 2*c.expected, 64), 0
	if old == nil {
		return nil
	}
	defer old.Close()
	var slot [slotBytes]byte
	for slots := bufio.NewReader(old); ; {
		if _, err := io.ReadFull(slots, slot[:]); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if count := binary.BigEndian.Uint32(slot[len(derive.Digest{}):]); count > 0 {
			if _, err := c.addToFile(derive.Digest(slot[:]), count); err != nil {
				return err
			}
		}
	}
}

func (c *counter) close() {
	if c.file != nil {
		c.file.Close()
	}
}
