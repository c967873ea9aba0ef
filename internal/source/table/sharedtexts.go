package table

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// textsInMemory is how many bytes of a workbook's shared texts are held before they go to a temporary file.
const textsInMemory = 8 << 20

var errNoText = errors.New("a cell refers to a shared text that is missing")

// sharedTexts are the texts that a workbook's cells refer to by number. They lie end to end: the first
// filed bytes in a file, and the rest in memory.
type sharedTexts struct {
	ends   []int64
	file   *os.File
	filed  int64
	memory bytes.Buffer
}

func (s *sharedTexts) add(text string) (err error) {
	s.memory.WriteString(text)
	s.ends = append(s.ends, s.filed+int64(s.memory.Len()))
	if s.memory.Len() < textsInMemory {
		return nil
	}
	if s.file == nil {
		if s.file, err = scratch(); err != nil {
			return err
		}
	}
	n, err := s.memory.WriteTo(s.file)
	s.filed += n
	if err != nil {
		return fmt.Errorf("keep the workbook's texts: %w\nTry: set TMPDIR to a folder with room", err)
	}
	return nil
}

func (s *sharedTexts) get(number string) (string, error) {
	n, err := strconv.Atoi(strings.TrimSpace(number))
	if err != nil || n < 0 || n >= len(s.ends) {
		return "", errNoText
	}
	var from int64
	if n > 0 {
		from = s.ends[n-1]
	}
	if from >= s.filed {
		return string(s.memory.Bytes()[from-s.filed : s.ends[n]-s.filed]), nil
	}
	text := make([]byte, s.ends[n]-from)
	_, err = s.file.ReadAt(text, from)
	return string(text), err
}

func (s *sharedTexts) Close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}
