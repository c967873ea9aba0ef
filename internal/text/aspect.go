package text

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// AspectName returns the name that an aspect is counted under: lower-cased, without a leading
// article, and with its last word singular.
func AspectName(aspect string) string {
	words := strings.FieldsFunc(norm.NFC.String(strings.ToLower(strings.ReplaceAll(aspect, "’", "'"))), blank)
	if len(words) > 1 && (words[0] == "the" || words[0] == "a" || words[0] == "an") {
		words = words[1:]
	}
	name := strings.Join(words, " ")
	stem := strings.TrimRightFunc(name, unicode.IsLetter)
	return stem + singular(name[len(stem):])
}

// singular knows the regular endings, and the exceptions that reviews use. The inflection
// libraries spoil too many of those words: flect gives "len", "gp", "canva" and "beache".
func singular(word string) string {
	switch word {
	case "lens", "gps", "ios", "ipados", "macos", "canvas", "glasses", "sunglasses", "pants", "jeans",
		"shorts", "tights", "leggings", "trousers", "pajamas", "clothes", "scissors", "series", "species",
		"news", "fries", "graphics", "electronics", "ergonomics", "acoustics", "mechanics", "physics",
		"logistics", "aesthetics", "windows", "gas", "sms", "atlas", "alias", "chaos", "tapas", "vegas",
		"christmas", "starbucks", "upstairs", "downstairs", "outdoors", "surroundings", "premises", "thermos":
		return word
	case "menus", "cpus", "gpus", "skus", "taxis", "bikinis", "martinis", "paninis", "rotis", "biryanis",
		"emojis", "apis", "skis", "cookies", "movies", "brownies", "smoothies", "veggies", "selfies",
		"hoodies", "calories", "goodies", "freebies", "zombies", "pies", "ties", "shoes", "toes",
		"headaches", "quiches", "caches", "ads", "tvs", "pcs", "cds":
		return word[:len(word)-1]
	case "lenses", "buses", "bonuses", "viruses", "canvases":
		return word[:len(word)-2]
	case "shelves", "loaves", "halves", "scarves", "leaves":
		return word[:len(word)-3] + "f"
	case "knives":
		return "knife"
	case "children":
		return "child"
	case "feet":
		return "foot"
	case "mice":
		return "mouse"
	}
	switch {
	case len(word) < 4 || !strings.HasSuffix(word, "s") || endsWith(word, "ss", "us", "is"):
		return word
	case endsWith(word, "ies"):
		return word[:len(word)-3] + "y"
	case endsWith(word, "oes", "ches", "shes", "sses", "xes"):
		return word[:len(word)-2]
	default:
		return word[:len(word)-1]
	}
}

func endsWith(word string, endings ...string) bool {
	for _, ending := range endings {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}
