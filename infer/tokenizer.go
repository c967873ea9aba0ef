package infer

// The compiler finds libtokenizers through the link that `make` leaves in the checkout.

// #cgo LDFLAGS: -L${SRCDIR}/../.native/tokenizers-1.27.0
import "C"

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/daulet/tokenizers"
)

// tokenizer gives the tokens of a bundle's tokenizer.json. It is safe for concurrent use.
//
// The library tracks every byte through every step, which takes as long as all the rest of the pipeline. So words
// in plain ASCII are looked up in the vocabulary directly, if the file describes a tokenizer that vocabulary.go knows.
type tokenizer struct {
	// general is the library's tokenizer, which takes any text.
	general *tokenizers.Tokenizer
	// vocabulary is nil where the library must do everything.
	vocabulary vocabulary
}

// token is an id, and the offset in bytes at which its text starts.
type token struct {
	id    uint32
	start int32
}

func loadTokenizer(dir string) (*tokenizer, error) {
	path := filepath.Join(dir, tokenizerFile)
	t := &tokenizer{}
	content, err := os.ReadFile(path)
	if err == nil {
		t.general, err = tokenizers.FromFile(path)
	}
	if err != nil {
		return nil, fmt.Errorf("load the bundle's %s: %w", tokenizerFile, err)
	}
	t.vocabulary = readVocabulary(string(content))
	if !t.agreesOnEachCharacter() {
		t.vocabulary = nil
	}
	return t, nil
}

// agreesOnEachCharacter finds a tokenizer that treats some character otherwise than its vocabulary assumes,
// as one that keeps capitals does. Each is tried alone and within a word.
func (t *tokenizer) agreesOnEachCharacter() bool {
	var trial strings.Builder
	for c := '!'; c <= '~'; c++ {
		fmt.Fprintf(&trial, "%c x%[1]cy ", c)
	}
	fmt.Fprintf(&trial, "%s x%[1]sy", apostrophe)
	direct, directErr := t.append(nil, trial.String())
	want, err := t.askLibrary(nil, trial.String(), 0)
	return directErr == nil && err == nil && slices.Equal(direct, want)
}

// append adds the tokens of s, which must be UTF-8.
func (t *tokenizer) append(tokens []token, s string) (_ []token, err error) {
	// A normalizer may drop a first character that is not printable ASCII. That moves all the library's later offsets.
	if t.vocabulary == nil || s != "" && (s[0] < ' ' || s[0] > '~') {
		return t.askLibrary(tokens, s, 0)
	}
	for start := 0; start < len(s) && err == nil; {
		end, plain := nextWord(s, start)
		if plain {
			if more, ok := t.lookUp(tokens, s[start:end], start); ok {
				tokens, start = more, end+1
				continue
			}
		}
		// One call takes all such words in a row, and the spaces around them, with which a mark may combine.
		for end < len(s) {
			next, plain := nextWord(s, end+1)
			if plain {
				break
			}
			end = next
		}
		from := max(0, start-1)
		tokens, err = t.askLibrary(tokens, s[from:min(end+1, len(s))], from)
		start = end + 1
	}
	return tokens, err
}

// apostrophe is the one that phones type, and by far the commonest character in English reviews that is not ASCII.
// opine's bundles read it as "'".
const apostrophe = "’"

// lookUp adds the tokens of a plain word, which starts at an offset of its sentence, unless it reports false.
func (t *tokenizer) lookUp(tokens []token, word string, offset int) (_ []token, ok bool) {
	at := strings.IndexByte(word, apostrophe[0])
	if at < 0 {
		return t.vocabulary.append(tokens, word, offset)
	}
	before := len(tokens)
	if tokens, ok = t.lookUp(tokens, word[:at]+"'"+word[at+len(apostrophe):], offset); !ok {
		return nil, false
	}
	for i := before; i < len(tokens); i++ {
		if int(tokens[i].start) > offset+at {
			tokens[i].start += int32(len(apostrophe) - len("'"))
		}
	}
	return tokens, true
}

// nextWord returns where the next space is, and whether the word before it is plain: short, and of nothing but
// printable ASCII and apostrophes.
func nextWord(s string, start int) (end int, plain bool) {
	plain = true
	for end = start; end < len(s) && s[end] != ' '; end++ {
		switch {
		case '!' <= s[end] && s[end] <= '~':
		case strings.HasPrefix(s[end:], apostrophe):
			end += len(apostrophe) - 1
		default:
			plain = false
		}
	}
	return end, plain && end-start <= longestPlainWord
}

// askLibrary adds the tokens of s, which starts at an offset of its sentence.
func (t *tokenizer) askLibrary(tokens []token, s string, offset int) ([]token, error) {
	// The library takes a C string, which NUL would end.
	s = strings.ReplaceAll(s, "\x00", " ")
	encoding, err := t.general.EncodeWithOptionsErr(s, false, tokenizers.WithReturnOffsets())
	if err != nil {
		return nil, fmt.Errorf("tokenise a sentence: %w", err)
	}
	for i, id := range encoding.IDs {
		tokens = append(tokens, token{id, int32(offset + int(encoding.Offsets[i][0]))})
	}
	return tokens, nil
}

func (t *tokenizer) Close() error { return t.general.Close() }
