package disk

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"opine/internal/record"
)

// Where the fields of a batch's header lie.
const (
	lengthAt    = 8
	lengthEnd   = 12 // The length counts the bytes from here on.
	checksumEnd = 21 // So does the checksum.
	lastDeltaAt = 23
	headerBytes = 61
)

// slot is where one batch lies in a segment.
type slot struct {
	file        *os.File
	at, size    int64
	first, last int64
}

// Scan calls visit with each record of a partition, also those of aborted transactions.
func (f Folder) Scan(ctx context.Context, p record.Partition, visit func(record.Record) error) error {
	return f.eachSlot(ctx, p, func(s slot) error {
		b, err := s.read()
		for i := 0; err == nil && i < len(b.records); i++ {
			err = visit(b.record(p, i))
		}
		return err
	})
}

// Edit is what becomes of an erased record.
type Edit int

const (
	// RubOut leaves a record that opine skips: see [record.Record.RubOut].
	RubOut Edit = iota
	// Tombstone keeps the key and the headers, and takes the value away.
	Tombstone
)

// Erase edits the records at some offsets of a partition, and returns once the disk has the change.
func (f Folder) Erase(ctx context.Context, p record.Partition, offsets []int64, edit Edit) error {
	offsets = slices.Sorted(slices.Values(offsets))
	unlock, err := f.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	var unfit error // It keeps no other batch from being erased.
	err = f.eachSlot(ctx, p, func(s slot) error {
		if i, _ := slices.BinarySearch(offsets, s.first); i == len(offsets) || offsets[i] > s.last {
			return nil
		}
		b, err := s.read()
		if err != nil {
			return err
		}
		var edited []int
		for i := range b.records {
			r := b.record(p, i)
			if _, wanted := slices.BinarySearch(offsets, r.Offset); !wanted {
				continue
			}
			edited = append(edited, i)
			if edit == Tombstone {
				b.records[i].Value = nil
			} else {
				r.RubOut()
			}
		}
		content, err := b.encode(edited)
		if err != nil {
			unfit = fmt.Errorf("erase among offsets %d to %d of %s: %w", s.first, s.last, p, err)
			return nil
		}
		return f.overwrite(s, content)
	})
	return cmp.Or(err, unfit)
}

func (f Folder) eachSlot(ctx context.Context, p record.Partition, visit func(slot) error) error {
	paths, err := f.segments(p)
	for i := 0; err == nil && i < len(paths); i++ {
		err = eachSlotOf(ctx, paths[i], visit)
	}
	if err != nil {
		return fmt.Errorf("in the files of %s: %w", p, err)
	}
	return nil
}

func eachSlotOf(ctx context.Context, path string, visit func(slot) error) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) { // The broker has deleted it.
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	var header [headerBytes]byte
	for s := (slot{file: file}); ctx.Err() == nil; s.at += s.size {
		if _, err := file.ReadAt(header[:], s.at); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		s.first = int64(binary.BigEndian.Uint64(header[:]))
		s.last = s.first + int64(binary.BigEndian.Uint32(header[lastDeltaAt:]))
		s.size = lengthEnd + int64(binary.BigEndian.Uint32(header[lengthAt:]))
		if s.size < headerBytes || s.at+s.size > info.Size() { // Room that was set aside, or a batch being written.
			return nil
		}
		if err := visit(s); err != nil {
			return fmt.Errorf("offsets %d to %d: %w", s.first, s.last, err)
		}
	}
	return ctx.Err()
}

func (s slot) read() (batch, error) {
	content := make([]byte, s.size)
	if _, err := s.file.ReadAt(content, s.at); err != nil {
		return batch{}, err
	}
	return decode(content)
}
