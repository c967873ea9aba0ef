package text

// WordMap is a map from words that is quicker than a plain one. Most words fit in a number, and are then found
// without a second trip to memory for their letters. The zero value is empty and ready to use.
type WordMap[V any] struct {
	short map[uint64]V
	long  map[string]V
}

// longestShortWord is in bytes, and leaves one for the length.
const longestShortWord = 7

// packed returns a number that no other short word has.
func packed(word string) uint64 {
	n := uint64(len(word))
	for i := range len(word) {
		n = n<<8 | uint64(word[i])
	}
	return n
}

// Set gives a word its value.
func (m *WordMap[V]) Set(word string, value V) {
	if m.short == nil {
		m.short, m.long = map[uint64]V{}, map[string]V{}
	}
	if len(word) <= longestShortWord {
		m.short[packed(word)] = value
	} else {
		m.long[word] = value
	}
}

// Get returns a word's value, and whether it has one.
func (m *WordMap[V]) Get(word string) (value V, found bool) {
	if len(word) <= longestShortWord {
		value, found = m.short[packed(word)]
	} else {
		value, found = m.long[word]
	}
	return value, found
}
