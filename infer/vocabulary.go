package infer

// This file cuts words in plain ASCII into tokens, as the library does for the two kinds of tokenizer that
// opine's bundles have. Tests compare the two on real reviews.

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"opine/internal/text"
)

// longestPlainWord is in bytes. Longer ones are left to the library.
const longestPlainWord = 40

// vocabulary tokenises a word that starts at an offset of its sentence. The word is printable ASCII without a space,
// and at most longestPlainWord. It reports false for one that it leaves to the library.
type vocabulary interface {
	append(tokens []token, word string, offset int) (_ []token, ok bool)
}

// readVocabulary takes a tokenizer.json. It returns nil unless a word's tokens surely depend on that word alone.
func readVocabulary(content string) vocabulary {
	file := gjson.Parse(content).Map()
	if file["truncation"].IsObject() || file["padding"].IsObject() || len(file["added_tokens"].Array()) > 0 ||
		!keepsCharactersApart(file["normalizer"]) {
		return nil
	}
	model, splitter := file["model"].Map(), file["pre_tokenizer"]
	steps := splitter.Get("pretokenizers").Array()
	switch model["type"].Str {
	case "WordPiece":
		if splitter.Get("type").Str == "BertPreTokenizer" && model["continuing_subword_prefix"].Str == continuation &&
			model["max_input_chars_per_word"].Int() >= longestPlainWord {
			return readWordPieces(model["vocab"])
		}
	case "Unigram":
		if len(steps) == 2 && steps[0].Get("type").Str == "WhitespaceSplit" &&
			steps[1].Get("type").Str == "Metaspace" && steps[1].Get("replacement").Str == wordMark &&
			steps[1].Get("prepend_scheme").Str == "always" {
			return readUnigrams(model["vocab"])
		}
	}
	return nil
}

// keepsCharactersApart reports whether a normalizer treats an ASCII character the same wherever it stands.
func keepsCharactersApart(normalizer gjson.Result) bool {
	switch normalizer.Get("type").Str {
	case "BertNormalizer", "Lowercase", "Precompiled":
		return true
	case "Replace":
		return utf8.RuneCountInString(normalizer.Get("pattern.String").Str) == 1
	case "Sequence":
		return !slices.ContainsFunc(normalizer.Get("normalizers").Array(), func(step gjson.Result) bool {
			return !keepsCharactersApart(step)
		})
	}
	return false
}

func lowerInto(room []byte, word string) []byte {
	for _, c := range []byte(word) {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		room = append(room, c)
	}
	return room
}

// continuation marks a WordPiece that does not start its word.
const continuation = "##"

// wordPieces is BERT's vocabulary. Each punctuation mark is a word, and a word is cut into the longest pieces first.
type wordPieces struct{ first, later text.WordMap[uint32] }

func readWordPieces(list gjson.Result) *wordPieces {
	v := &wordPieces{}
	for piece, id := range list.ForEach {
		if rest, continues := strings.CutPrefix(piece.Str, continuation); continues {
			v.later.Set(rest, uint32(id.Num))
		} else {
			v.first.Set(piece.Str, uint32(id.Num))
		}
	}
	return v
}

func (v *wordPieces) append(tokens []token, word string, offset int) ([]token, bool) {
	var room [longestPlainWord]byte
	lower := lowerInto(room[:0], word)
	alphanumeric := func(c byte) bool { return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' }
	for at := 0; at < len(lower); {
		runEnd := at + 1
		for alphanumeric(lower[at]) && runEnd < len(lower) && alphanumeric(lower[runEnd]) {
			runEnd++
		}
		for pieces, end := &v.first, runEnd; at < runEnd; {
			if id, found := pieces.Get(string(lower[at:end])); found {
				tokens = append(tokens, token{id, int32(offset + at)})
				pieces, at, end = &v.later, end, runEnd
			} else if end--; end == at {
				return nil, false
			}
		}
	}
	return tokens, true
}

// wordMark starts a word in a vocabulary of unigrams.
const wordMark = "▁"

// unigrams is SentencePiece's vocabulary. A word is cut into the pieces whose scores have the highest sum.
// It also has every start of a piece, so that a search knows when to stop.
type unigrams map[string]unigram

type unigram struct {
	score   float64
	id      uint32
	isPiece bool
}

func readUnigrams(list gjson.Result) unigrams {
	v := unigrams{}
	for id, entry := range list.ForEach {
		piece := entry.Get("0").Str
		v[piece] = unigram{score: entry.Get("1").Num, id: uint32(id.Num), isPiece: true}
		for end := len(piece) - 1; end > 0; end-- {
			if _, known := v[piece[:end]]; known {
				break
			}
			v[piece[:end]] = unigram{}
		}
	}
	return v
}

func (v unigrams) append(tokens []token, word string, offset int) ([]token, bool) {
	if word == "" {
		return tokens, true
	}
	var room [len(wordMark) + longestPlainWord]byte
	marked := lowerInto(append(room[:0], wordMark...), word)
	// best has, for each length, the last piece of the best way to cut that much of the word.
	var best [len(room) + 1]struct {
		unigram
		start int
		// tied is for two ways that rounding decides between, such as those to cut "!!!".
		tied bool
	}
	for start := 0; start < len(marked); start = max(start+1, len(wordMark)) {
		shortest := max(start+1, len(wordMark))
		for end := shortest; end <= len(marked); end++ {
			next, known := v[string(marked[start:end])]
			if end == shortest && !next.isPiece {
				return nil, false
			}
			if !known {
				break
			}
			if !next.isPiece {
				continue
			}
			next.score += best[start].score
			if b := &best[end]; b.isPiece && math.Abs(next.score-b.score) < 1e-9 {
				b.tied = true
			} else if !b.isPiece || next.score > b.score {
				b.unigram, b.start, b.tied = next, start, false
			}
		}
	}
	before := len(tokens)
	for end := len(marked); end > 0; end = best[end].start {
		if best[end].tied {
			return nil, false
		}
		tokens = append(tokens, token{best[end].id, int32(offset + max(0, best[end].start-len(wordMark)))})
	}
	slices.Reverse(tokens[before:])
	return tokens, true
}
