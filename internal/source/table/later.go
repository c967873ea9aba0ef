package table

import (
	"encoding/json"
	"os"
)

// laterFields keeps the fields that objects have after the rows in them, such as a product's name after its reviews.
// A first reading of the file notes them, so that every further one can give them to the rows.
type laterFields struct {
	file *os.File
	size int64
	// spans has the start and the length in file, by the offset of the object.
	spans map[int64][2]int64
}

func (l *laterFields) keep(object int64, fields parent) (err error) {
	if l == nil || len(fields) == 0 || l.spans[object][1] > 0 {
		return nil
	}
	if l.file == nil {
		if l.file, err = scratch(); err != nil {
			return err
		}
		l.spans = map[int64][2]int64{}
	}
	spelt, _ := json.Marshal(fields) // Strings always can be.
	l.spans[object] = [2]int64{l.size, int64(len(spelt))}
	l.size += int64(len(spelt))
	_, err = l.file.Write(spelt)
	return err
}

func (l *laterFields) of(object int64) (fields parent, err error) {
	if l == nil || l.spans[object][1] == 0 {
		return nil, nil
	}
	spelt := make([]byte, l.spans[object][1])
	if _, err := l.file.ReadAt(spelt, l.spans[object][0]); err != nil {
		return nil, err
	}
	err = json.Unmarshal(spelt, &fields)
	return fields, err
}

func (l *laterFields) Close() error {
	if l.file == nil {
		return nil
	}
	return l.file.Close()
}
