package text

import (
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
		"很好。|不错",
		"अच्छा है।| ठीक है",

		// Symbols are no sentence of their own.
		"Love it! 😍 :)\n***",
		"Soft bread\n.\n.|\nCold tea.\n:D",
		"-----\n1. Fast|\n2. Cheap",
		"😍😍",
		"...",

		// Abbreviations and initials.
		"Nice.| P.S. The tea is free.|\nPS. Bring cash.| p.p.s. no cards",
		"Fine!|P. S. Bring cash.",
		"Get a fast one, e.g. Class 10 (i.e. Not this).",
		"We stayed at the W.| The bar on Pine St.| It was near St. Louis.",
		"Made in the U.S.| The U.S. Warranty covers a Ph.D. student.",
		"We ate at Joe's.| Lovely A/C.| Cold though.",
		"We came on Sat. morning and sat.| nobody came",
		"It was Rs.500 for ver.2 on Nov. 28.",

		// Missing spaces.
		"Rice was okay.|service was slow .|Both were cold",
		"I keep using it.|5 stars!|10/10",
		"Use shop.example.com or Example.co.uk.|The .NET app reads song.mp3 and .mkv files",
		"A 2.5 inch disk, .5 mm thin, runs v.2 of OS 10.4.1 well",
		"Cons: 1. Slow.|2. Loud.|3) Hot",
		"Light.|- Long cable.|-Cheap!|* no case.|(It broke.)",
		"It protects the phone|It isn't thick|Cons: none",
		"My iPhone, PayPal and LinkedIn #loveIt",

		// Missing stops.
		"Lovely stay| The room was near The Ritz and We slept well",
		"Pros: light, cheap| Cons: loud",
		"Great hotel|      View from the roof",
		"The soup is so good 😍👍🏽| Next came the bread :(| It was stale",
		"Loved it. ❤️| Great staff! :-)|would return",
		"I ❤️ Paris and this lovely 5⭐ Hotel",
		"the food was good the staff were rude we left",

		// Stops and line breaks that end nothing.
		"The sauces (pesto! :D), the bread and the\r\nolives were great",
		"It was good . . . but slow... .and dear",
		"GOOD... BUT TEA, CAKE ETC. COST MORE.| NEVER AGAIN",

		// Control characters and odd spaces.
		"Good.|\u00a0Bad.|\u200bFine|\u2028Next\x00 one.|\u3000End",
	} {
		text := strings.ReplaceAll(marked, "|", "")
		var want []string
		for part := range strings.SplitSeq(marked, "|") {
			want = append(want, strings.TrimFunc(part, blank))
		}
		if got := slice(text, Sentences(text, "en")); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
