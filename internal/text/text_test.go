package text

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func slice(s string, spans []Span) []string {
	var parts []string
	for _, span := range spans {
		parts = append(parts, s[span.Start:span.End])
	}
	return parts
}

func TestSentencesEndWhereAReaderWouldEndThem(t *testing.T) {
	// Each | stands for a boundary and is otherwise not part of the text.
	for _, marked := range []string{
		"Great screen.| Bought it in May.",
		"Nice case.|  The  hinge is  weak.",
		"good food.| bad service.| never again",
		"Loved the screen.|Awful keyboard though.",
		"GOOD FOOD.|BAD SERVICE",
		"Really?!|no way",
		"Friendly staff|\nDirty bathroom|\r\n\r\nGood breakfast",
		"Pros:| • light| • cheap",
		"1. Fast delivery|\n2. Good price",
		"I give it 5.| Great.",
		"Dr. Lee and Mr. J. Smith were kind.",
		"It cost $4.50 at 7 a.m. on the U.S. site.",
		"We left at 9 p.m.| The bar was shut.",
		"So did I.| Never again.",
		"Fruit, bread, etc. were fresh.| Tea, coffee, etc.| All good.",
		"Room no. 4 was loud.| I said no.| They moved us.",
		"See https://Example.Com/A.B?x=Y or Amazon.com or mail Jo.Bloggs@Example.org today.",
		"It was good... but slow.| Well...| Maybe.",
		`"Wow!" she said.| He said "no."| Then left.`,
		"The pool (heated!) was nice.",
		"Love it! 😍 :)|\n***",
		"很好。|不错",
	} {
		text := strings.ReplaceAll(marked, "|", "")
		var want []string
		for part := range strings.SplitSeq(marked, "|") {
			want = append(want, strings.TrimSpace(part))
		}
		if got := slice(text, Sentences(text)); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSentencesHoldEveryWordOnce(t *testing.T) {
	pieces := []string{"a", "I", "Dr", "n", "'t", "’", "screen", "Awful", "4", ".", ".", "!", "…", " ", " ", "\n", `"`, ")", "•", "😍", "\x00", "@", "\u0301"}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var b strings.Builder
		for range rng.IntN(14) {
			b.WriteString(pieces[rng.IntN(len(pieces))])
		}
		text := b.String()
		var words []string
		for _, sentence := range slice(text, Sentences(text)) {
			words = append(words, slice(sentence, Words(sentence))...)
		}
		if want := slice(text, Words(text)); !slices.Equal(words, want) {
			t.Fatalf("%q: its sentences hold %q, want %q", text, words, want)
		}
	}
}

func TestComposeRemovesMarkupAndNothingElse(t *testing.T) {
	for body, want := range map[string]string{
		"Great sound.<br /><BR>The &#34;premium&#34; cable":    "Great sound.\n\nThe \"premium\" cable",
		`<p class="x">Tea &amp; <a href='/a?b=c'>cake</a></p>`: "\nTea & cake\n",
		"a<script>alert(1)</script><!-- note -->b":             "ab",
		"&lt;b&gt; is bold, &amp;amp; is an ampersand":         "<b> is bold, &amp; is an ampersand",
		"bad \xff byte":                                         "bad \uFFFD byte",
		"Fits size<medium only, a<b and c>d, <3":                "",
		"R&D, ?a=1&copy=2, &notable; fish&chips;":               "",
		"  two  spaces,\ttabs, ’curly’ and \x00 stay as is \n ": "",
	} {
		if want == "" {
			want = body
		}
		if got := Compose("", body); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAspectNamesJoinCaseAndPlurals(t *testing.T) {
	for aspect, want := range map[string]string{
		"Batteries": "battery", "BATTERY  Life": "battery life", "the Speakers": "speaker", "ear-cups": "ear-cup",
		"prices": "price", "cheeses": "cheese", "dishes": "dish", "boxes": "box", "tomatoes": "tomato", "sizes": "size",
		"knives": "knife", "cookies": "cookie", "shoes": "shoe", "menus": "menu", "waitresses": "waitress", "ads": "ad",
		"lenses": "lens", "Chef’s": "chef's", "cafe\u0301s": "café", "beaches": "beach",
		"lens": "lens", "GPS": "gps", "iOS": "ios", "canvas": "canvas", "glasses": "glasses", "bass": "bass",
		"pasta": "pasta", "data": "data", "hummus": "hummus", "chassis": "chassis", "a": "a", "Windows 10": "windows 10",
	} {
		if got := AspectName(aspect); got != want {
			t.Errorf("%q is named %q, want %q", aspect, got, want)
		}
	}
}
