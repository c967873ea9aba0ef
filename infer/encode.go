package infer

import (
	"slices"
	"sync"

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
	tokenizer *tokenizer
	manifest  *manifest
	languages text.Languages
	semeval   bool // Whether to ask a model of findings for SemEval's convention.
	recent    *recent
}

// workspace is the memory in which a sentence is taken apart. It is used again for the next.
type workspace struct {
	tokens []token
	words  []text.Span
	pieces [][]token // For each word.
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// windows covers every word of a sentence, with overlapping windows if one is too small.
func (e encoder) windows(sentence string) ([]*window, error) {
	work := workspaces.Get().(*workspace)
	defer workspaces.Put(work)
	if err := e.split(sentence, work); err != nil {
		return nil, err
	}
	words, pieces := work.words, work.pieces
	sizes, special := &e.manifest.Sizes, &e.manifest.Special
	lead := []uint32{special.Start, special.SemEval}
	if !e.semeval {
		lead = lead[:1]
	}
	var windows []*window
	for first := 0; first < len(words); {
		end, length := first, len(lead)+1
		for end < len(words) && end-first < sizes.MaxWords && length+len(pieces[end]) <= sizes.MaxTokens {
			length += len(pieces[end])
			end++
		}
		w := &window{
			words:      slices.Clone(words[first:end]),
			tokens:     append(make([]uint32, 0, length), lead...),
			wordTokens: make([]int32, 1, 1+end-first),
			cutBefore:  first > 0,
			cutAfter:   end < len(words),
		}
		for _, tokens := range pieces[first:end] {
			w.wordTokens = append(w.wordTokens, int32(len(w.tokens)))
			for _, t := range tokens {
				w.tokens = append(w.tokens, t.id)
			}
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

// split gives each token to the first word that ends after its start, and drops words with none.
func (e encoder) split(sentence string, into *workspace) (err error) {
	if into.tokens, err = e.tokenizer.append(into.tokens[:0], sentence); err != nil {
		return err
	}
	tokens, all := into.tokens, text.WordsBy(e.manifest.WordRules)(into.words[:0], sentence)
	words, pieces := all[:0], into.pieces[:0]
	at := 0
	for _, word := range all {
		first := at
		for at < len(tokens) && int(tokens[at].start) < word.End {
			at++
		}
		if at > first {
			words = append(words, word)
			pieces = append(pieces, tokens[first:min(at, first+e.manifest.Sizes.MaxWordTokens)])
		}
	}
	into.words, into.pieces = words, pieces
	return nil
}
