package infer

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"opine/internal/testenv"
)

func tokenizerIn(t *testing.T, dir string) *tokenizer {
	t.Helper()
	loaded, err := loadTokenizer(dir)
	testenv.Check(t, err)
	t.Cleanup(func() { testenv.Check(t, loaded.Close()) })
	return loaded
}

func checkTokens(t *testing.T, tokenizer *tokenizer, texts ...string) {
	t.Helper()
	for _, s := range texts {
		got, err := tokenizer.append(nil, s)
		testenv.Check(t, err)
		want, err := tokenizer.askLibrary(nil, s, 0)
		testenv.Check(t, err)
		if !slices.Equal(got, want) {
			t.Fatalf("%+q gives\n%v, and in the library\n%v", s, got, want)
		}
	}
}

func TestTokensAreTheLibrarysWhateverTheText(t *testing.T) {
	parts := strings.Split("the|Un|BELIEV|ably|ooo|aa|x|7|42|n't|!|!!!|...|#|##|$|_|<s>|[SEP]| | | |  |"+
		"\t|\n|\x00|\x7f|’|’|“|é|\u0301|İ|ß|ﬁ|½|™|\u00a0|"+
		"\u00ad|\u200b|\u200d|\ufe0f|\ufffd|▁|屏|ж|😍|"+strings.Repeat("z", 35), "|")
	for _, dir := range []string{"builtin", "multilingual"} {
		tokenizer, rng := tokenizerIn(t, dir), rand.New(rand.NewPCG(1, 2))
		if tokenizer.vocabulary == nil {
			t.Errorf("all of %s's words go through the library", dir)
		}
		for range 2000 {
			var s strings.Builder
			for range rng.IntN(12) {
				s.WriteString(parts[rng.IntN(len(parts))])
			}
			checkTokens(t, tokenizer, s.String())
		}
	}
}

// With TEST_EVERY_REVIEW=1 it reads all the public reviews, which takes a minute.
func TestTokensAreTheLibrarysOnRealReviews(t *testing.T) {
	files, step := []string{"languages"}, 20
	if os.Getenv("TEST_EVERY_REVIEW") != "" {
		files, step = append(files, "reviews", "more", "burst"), 1
	}
	var texts []string
	for _, file := range files {
		path := filepath.Join(testenv.Data(t), "reviews", file+".jsonl.gz")
		for some := range slices.Chunk(testenv.JSONLines[struct{ Text string }](t, path), step) {
			texts = append(texts, some[0].Text)
		}
	}
	for _, review := range testenv.SampleReviews(t)[:100] {
		texts = append(texts, review.Text)
	}
	checkTokens(t, tokenizerIn(t, "builtin"), texts...)
	checkTokens(t, tokenizerIn(t, "multilingual"), texts...)
}

func TestAnotherKindOfTokenizerIsLeftToTheLibrary(t *testing.T) {
	content, err := os.ReadFile(filepath.Join("builtin", tokenizerFile))
	testenv.Check(t, err)
	for old, other := range map[string]string{
		`"lowercase":true`:   `"lowercase":false`,
		`"BertPreTokenizer"`: `"WhitespaceSplit"`,
		`{"String":"‘"}`:     `{"String":"not good"}`,
		`{"String":"’"}`:     `{"String":"´"}`,
		`"added_tokens":[]`: `"added_tokens":[{"id":102,"content":"[SEP]","single_word":false,"lstrip":false,` +
			`"rstrip":false,"normalized":false,"special":true}]`,
	} {
		dir, changed := t.TempDir(), strings.Replace(string(content), old, other, 1)
		testenv.Check(t, os.WriteFile(filepath.Join(dir, tokenizerFile), []byte(changed), 0o600))
		if tokenizerIn(t, dir).vocabulary != nil {
			t.Errorf("with %s, words are still looked up directly", other)
		}
	}
}
