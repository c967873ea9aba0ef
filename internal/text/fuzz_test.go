package text

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"
)

// awkward holds what the rules look for. Repeated, each is the worst input for some rule.
var awkward = []string{
	"a", "a ", "I", "Dr. ", "n'", "n't", "’", "phoneIt", "Awful", "The ", "the\n", "4", "1. ", "é", "e\u0301", "İ", "屏",
	"muy ", "z. B. ", "nicht am 3. ", "¿", "très »", "l'",
	".", ". ", ".\n", "a.", "A.", "a.com", "www.", "@", "#", "!?", "…", ".)", `."`, ".-", "•", " •", ":)", ":-D ", ": ",
	"😍", "😍👍",
	" ", "\n", "\x00", "\u200b", "\xff", "\xffa", "<", "<b>", "<br>", "<a ", `<a b="`, " c=d", "<!--", "-->",
	"<script>", "</script>",
	"<!--<script></script>", "<style><!---->", "&", "&#", "&a", "&amp;", "<U+00E9>", "lorem ipsum ",
	translationMark, originalMark, "\n" + originalMark,
}

func checkSplit(t *testing.T, title, body string, l Languages) {
	r := Read(title, body, l)
	if !utf8.ValidString(r.Text) || len(r.Foreign) != len(r.Sentences) || len(r.Languages) != len(r.Sentences) ||
		r.Unsupported && len(r.Sentences) > 0 {
		t.Fatalf("%q, %q gave %+v", title, body, r)
	}
	title, body = WithoutFurniture(title, body)
	if plain := strings.TrimPrefix(title+"\n", "\n") + body; !strings.ContainsAny(plain, "<&") &&
		!strings.HasPrefix(title, "\n") && utf8.ValidString(plain) && r.Text != plain {
		t.Fatalf("plain text %q became %q", plain, r.Text)
	}
	whole := !r.Unsupported && !strings.Contains(r.Text, translationMark)
	at := 0
	for _, s := range append(r.Sentences, Span{len(r.Text), len(r.Text)}) {
		if s.Start < at || s.End < s.Start || s.End > len(r.Text) {
			t.Fatalf("%v is out of place in %q", s, r.Text)
		}
		if whole && strings.TrimFunc(r.Text[at:s.Start], blank) != "" {
			t.Fatalf("no sentence of %q holds %q", r.Text, r.Text[at:s.Start])
		}
		at = s.End
	}
	for _, sentence := range slice(r.Text, r.Sentences) {
		if sentence == "" || !utf8.ValidString(sentence) || strings.TrimFunc(sentence, blank) != sentence {
			t.Fatalf("%q has the sentence %q", r.Text, sentence)
		}
		if spaced := Spaced(sentence); len(spaced) != len(sentence) ||
			fmt.Sprint(Words(spaced)) != fmt.Sprint(Words(sentence)) {
			t.Fatalf("%q has other words than %q", spaced, sentence)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("Rude <b>staff</b>", "P.S. Loved the screen.Awful keyboard :) The $4.50 cable&nbsp;broke.\n.\n• See a.com")
	f.Add("", "(Translated by Google) Cold soup\n\n(Original)\nSopa muy fría")
	f.Add("好", "Très bien\n\n(Translated by Google)\nVery good")
	l := languages(f, "en")
	f.Fuzz(func(t *testing.T, title, body string) { checkSplit(t, title, body, l) })
}

func TestSentencesSliceTheTextAndHoldAllOfIt(t *testing.T) {
	models, rng := []Languages{languages(t, "en"), allSeven(t)}, rand.New(rand.NewPCG(1, 2))
	mix := func(most int) string {
		var b strings.Builder
		for range rng.IntN(most) {
			b.WriteString(awkward[rng.IntN(len(awkward))])
		}
		return b.String()
	}
	for i := range 10000 {
		checkSplit(t, mix(3), mix(16), models[i%2])
	}
}

const reviewLimit = 256 << 10

func repeated(piece string, size int) string { return strings.Repeat(piece, size/len(piece)) }

func TestMemoryIsLinearInTheReview(t *testing.T) {
	l := languages(t, "en")
	loadLexicon()
	for _, piece := range awkward {
		text := repeated(piece, reviewLimit)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		AspectName(Read("", text, l).Text, "en")
		runtime.ReadMemStats(&after)
		if perByte := (after.TotalAlloc - before.TotalAlloc) / reviewLimit; perByte > 400 {
			t.Errorf("%q repeated allocates %d bytes for each of its own", piece, perByte)
		}
	}
}

// Time is linear if each piece has the same MB/s at both sizes.
func BenchmarkReadAwkwardReviews(b *testing.B) {
	l := languages(b, "en")
	for _, piece := range awkward {
		for _, size := range []int{reviewLimit / 8, reviewLimit} {
			b.Run(fmt.Sprintf("%q/%d", piece, size), func(b *testing.B) {
				text := repeated(piece, size)
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Read("", text, l)
				}
			})
		}
	}
}
