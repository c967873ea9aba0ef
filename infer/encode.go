package infer

// The compiler finds libtokenizers through the link that `make` leaves in the checkout.

// #cgo LDFLAGS: -L${SRCDIR}/../.native/tokenizers-1.27.0
import "C"

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/daulet/tokenizers"

	"opine/internal/text"
)

// window is a run of a sentence's words that fits one table. Row 0 of the table is a
// placeholder for findings without an aspect, so word i has row i+1.
type window struct {
	words      []text.Span // In the sentence.
	tokens     []uint32
	wordTokens []int32 // For each row, the position of its first token.
	cutBefore  bool
	cutAfter   bool

	found []candidate // What the model made of it.
	err   error       // Set if the model fails on it alone, and works otherwise.
}

// encoder turns a sentence into the model's input, as train/opine_train/network/encoding.py does.
type encoder struct {
	tokenizer *tokenizers.Tokenizer
	manifest  *manifest
	languages text.Languages
	semeval   bool // Whether to ask a model of findings for SemEval's convention.
	recent    *recent
}

// windows covers every word of a sentence, with overlapping windows if one is too small.
func (e encoder) windows(sentence string) ([]*window, error) {
	words, pieces, err := e.words(sentence)
	if err != nil {
		return nil, err
	}
	sizes, special := e.manifest.Sizes, e.manifest.Special
	lead := []uint32{special.Start}
	if e.semeval {
		lead = append(lead, special.SemEval)
	}
	var windows []*window
	for first := 0; first < len(words); {
		end, length := first, len(lead)+1
		for end < len(words) && end-first < sizes.MaxWords && length+len(pieces[end]) <= sizes.MaxTokens {
			length += len(pieces[end])
			end++
		}
		w := &window{
			words:      words[first:end],
			tokens:     append(make([]uint32, 0, length), lead...),
			wordTokens: make([]int32, 1, 1+end-first),
			cutBefore:  first > 0,
			cutAfter:   end < len(words),
		}
		for _, tokens := range pieces[first:end] {
			w.wordTokens = append(w.wordTokens, int32(len(w.tokens)))
			w.tokens = append(w.tokens, tokens...)
		}
		w.tokens = append(w.tokens, special.End)
		windows = append(windows, w)
		if !w.cutAfter {
			break
		}
		first = end - min(sizes.OverlapWords, (end-first)/2)
	}
	return windows, nil
}

// words gives each token to the first word that ends after its start, and drops words with none.
func (e encoder) words(sentence string) (words []text.Span, pieces [][]uint32, err error) {
	encoding, err := tokenise(e.tokenizer, sentence)
	if err != nil {
		return nil, nil, err
	}
	all := text.WordsBy(e.manifest.WordRules)(sentence)
	words, pieces = all[:0], make([][]uint32, 0, len(all))
	at := 0
	for _, word := range all {
		first := at
		for at < len(encoding.IDs) && int(encoding.Offsets[at][0]) < word.End {
			at++
		}
		if at > first {
			words = append(words, word)
			pieces = append(pieces, encoding.IDs[first:min(at, first+e.manifest.Sizes.MaxWordTokens)])
		}
	}
	return words, pieces, nil
}

func loadTokenizer(dir string) (*tokenizers.Tokenizer, error) {
	tokenizer, err := tokenizers.FromFile(filepath.Join(dir, tokenizerFile))
	if err != nil {
		return nil, fmt.Errorf("load the bundle's %s: %w", tokenizerFile, err)
	}
	return tokenizer, nil
}

func tokenise(tokenizer *tokenizers.Tokenizer, s string) (tokenizers.Encoding, error) {
	// The tokenizer takes a C string, which NUL would end.
	s = strings.ReplaceAll(s, "\x00", " ")
	encoding, err := tokenizer.EncodeWithOptionsErr(s, false, tokenizers.WithReturnOffsets())
	if err != nil {
		return encoding, fmt.Errorf("tokenise a sentence: %w", err)
	}
	return encoding, nil
}
