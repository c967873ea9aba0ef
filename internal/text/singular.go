package text

import "strings"

// singular knows the regular endings, and the exceptions that reviews use. The inflection
// libraries spoil too many of those words: flect gives "len", "gp", "canva" and "beache".
func singular(word string) string {
	if irregular := irregularSingular(word); irregular != "" {
		return irregular
	}
	switch {
	case !strings.HasSuffix(word, "s") || hasNoSingular(word):
		return word
	case onlyAddsS(word):
		return word[:len(word)-1]
	case len(word) < 4 ||
		endsWith(word, "ss", "us", "sis", "xis", "ris", "vis", "bis", "ais", "ois", "uis", "wis", "itis", "polis"):
		return word
	case endsWith(word, "ies"):
		return word[:len(word)-3] + "y"
	case endsWith(word, "lves") && !endsWith(word, "valves", "solves"):
		return word[:len(word)-3] + "f"
	case endsWith(word, "oes", "ches", "shes", "sses", "xes", "zzes"):
		return word[:len(word)-2]
	default:
		return word[:len(word)-1]
	}
}

// irregularSingular returns "" for a word that is no irregular plural.
func irregularSingular(word string) string {
	switch word {
	case "lenses", "buses", "bonuses", "viruses", "antiviruses", "canvases", "gases", "biases", "atlases", "aliases",
		"pluses", "minuses", "styluses", "statuses", "campuses", "octopuses", "thermoses",
		"chilies", "chillies", "roties", "daiquiries":
		return word[:len(word)-2]
	case "busses", "plusses", "quizzes":
		return word[:len(word)-3]
	case "loaves", "meatloaves", "scarves", "leaves", "thieves":
		return word[:len(word)-3] + "f"
	case "knives", "wives", "lives":
		return word[:len(word)-3] + "fe"
	case "men", "women", "doormen", "bellmen", "barmen", "salesmen", "saleswomen", "repairmen", "deliverymen",
		"gentlemen":
		return word[:len(word)-2] + "an"
	case "children":
		return "child"
	case "feet":
		return "foot"
	case "teeth":
		return "tooth"
	case "mice":
		return "mouse"
	}
	return ""
}

// hasNoSingular reports whether word only looks like a plural, or means something else without its s.
func hasNoSingular(word string) bool {
	switch word {
	case "lens", "canvas", "atlas", "alias", "bias", "chaos", "thermos", "series", "species", "news", "tennis",
		"trellis",
		"shorts", "tights", "leggings", "trousers", "jeans", "pajamas", "pyjamas", "clothes", "overalls", "khakis",
		"scissors", "pliers", "tongs", "tweezers", "binoculars", "goggles", "earmuffs",
		"fries", "frites", "grits", "greens", "tapas", "carnitas", "migas", "chilaquiles", "leches", "gras", "pastis",
		"chablis", "molasses", "schnapps", "kudos", "thanks", "odds", "goods", "belongings", "furnishings",
		"stairs", "upstairs", "downstairs", "indoors", "outdoors", "overseas", "surroundings", "premises", "outskirts",
		"headquarters", "diabetes", "this", "always", "sometimes",
		"graphics", "ergonomics", "acoustics", "mechanics", "physics", "logistics", "aesthetics", "esthetics",
		"politics", "analytics", "dynamics", "optics", "ethics", "economics",
		"bios", "macos", "ipados", "tvos", "watchos", "chromeos", "windows", "itunes", "ntfs", "gprs", "https", "iops",
		"kbps", "mbps", "gbps", "sonos", "philips", "siemens", "mercedes", "adidas", "starbucks",
		"christmas", "xmas", "vegas", "texas", "dallas", "kansas", "orleans", "angeles",
		"james", "charles", "thomas", "carlos", "lucas", "nicholas", "douglas", "marcos", "jones", "dennis", "francis",
		"curtis":
		return true
	}
	return word == "pants" || endsWith(word, "glasses", "sweatpants", "underpants", "tronics")
}

// onlyAddsS reports whether word is its singular and an s, though its ending suggests otherwise.
func onlyAddsS(word string) bool {
	switch word {
	case "ads", "tvs", "pcs", "cds", "djs", "lps", "acs", "pjs", "menus", "cpus", "gpus", "skus", "tiramisus", "gurus",
		"taxis", "puris", "daiquiris", "safaris", "saris", "kiwis", "chais", "tais",
		"pies", "ties", "neckties", "bowties", "potpies", "lies", "toes", "canoes", "aloes", "joes", "axes", "mousses",
		"aches", "headaches", "backaches", "quiches", "caches", "niches", "cliches", "brioches", "ganaches", "ceviches",
		"moustaches", "mustaches":
		return true
	}
	return endsWith(word, "shoes", "cookies", "movies", "brownies", "blondies", "smoothies", "veggies", "hoagies",
		"foodies", "hoodies", "goodies", "selfies", "calories", "freebies", "newbies", "zombies", "genies", "rookies",
		"beanies", "onesies", "booties", "scrunchies", "slushies", "toasties", "sweeties", "techies", "talkies",
		"hippies", "indies", "aunties", "kiddies", "doggies", "baggies", "barbies", "prairies", "brasseries",
		"patisseries", "rotisseries", "charcuteries")
}

func endsWith(word string, endings ...string) bool {
	for _, ending := range endings {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}
