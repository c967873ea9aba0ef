package detect

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// written is a review with its text.
type written struct {
	ID, Text                  string
	Day, LastDay              int
	Stars                     float64
	Read, Complains, Specific bool
}

// plant is a kind of event that is added to a product's reviews.
type plant struct {
	name        string
	suspect     bool
	days, count int
	write       func(rng *rand.Rand) written
}

// oneOf joins a random choice from each list, whose choices are parted by |.
func oneOf(rng *rand.Rand, lists ...string) string {
	var parts []string
	for _, list := range lists {
		choices := strings.Split(list, "|")
		parts = append(parts, choices[rng.IntN(len(choices))])
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func praise(rng *rand.Rand) string {
	return oneOf(rng, "Really|Just|So|Truly||||Quite", "good|great|nice|lovely|the best|fine|super|wonderful|perfect",
		"service|quality|experience|choice|value|stuff||", "for me|overall|as always|thanks|indeed|||")
}

func fault(rng *rand.Rand) string {
	return oneOf(rng, "Since this morning|After the update|Today|All day|Since Monday|Suddenly|||",
		"I cannot log in|the code never arrives|it says my password is wrong|it signs me out|the login screen freezes|"+
			"I get error 502 when I sign in|my account will not open|signing in just spins",
		"and support is silent|on both of my phones|though I reinstalled it|please fix it|and I paid for a year|||",
		".|!!|😡|?|||")
}

// retype changes, drops or adds a few words, as someone does who was given a text to post.
func retype(rng *rand.Rand, text string) string {
	words := strings.Fields(text)
	for range 1 + len(words)/15 {
		at := rng.IntN(len(words))
		words = slices.Replace(words, at, at+rng.IntN(2), oneOf(rng, "really|very|so|truly|just|"))
	}
	return strings.Join(words, " ")
}

func plants() []plant {
	fiveStars := func(write func(*rand.Rand) string) func(*rand.Rand) written {
		return func(rng *rand.Rand) written { return written{Stars: 5, Text: write(rng), Read: true} }
	}
	oneStar := func(specific bool, write func(*rand.Rand) string) func(*rand.Rand) written {
		return func(rng *rand.Rand) written {
			return written{Stars: 1, Text: write(rng), Read: true, Complains: true, Specific: specific}
		}
	}
	return []plant{
		{"a flood of praise", true, 3, 150, fiveStars(praise)},
		{"a flood of ratings without text", true, 2, 150, fiveStars(func(*rand.Rand) string { return "" })},
		{"a trickle that ends in a sign", true, 50, 40, fiveStars(func(rng *rand.Rand) string {
			return praise(rng) + " ~"
		})},
		{"four and five stars that begin with a sign", true, 10, 40, func(rng *rand.Rand) written {
			return written{Stars: float64(4 + rng.IntN(2)), Text: "^" + praise(rng)}
		}},
		{"a week with one emoji", true, 7, 60, fiveStars(func(rng *rand.Rand) string { return praise(rng) + " 🦋" })},
		{"a month with one code", true, 30, 60, fiveStars(func(rng *rand.Rand) string {
			return praise(rng) + oneOf(rng, ", use|, enter|, try") + " KX42Q " + oneOf(rng, "now|today|at checkout|")
		})},
		{"two months of praise for another business", true, 60, 150, fiveStars(func(rng *rand.Rand) string {
			return oneOf(rng, "Got my|Quick|Instant|Easy|Took a|Best|Hassle free", "personal|cash||",
				"loan|loan|loan|credit|loans", "approved|with low interest|in minutes|without documents|disbursed|",
				"thank you|very helpful|recommended|||")
		})},
		{"two months of mixed praise", true, 60, 700, func(rng *rand.Rand) written {
			return written{Stars: float64(5 - rng.IntN(10)/9), Text: praise(rng), Specific: rng.IntN(20) == 0}
		}},
		{"copies of one praise", true, 20, 30, fiveStars(func(rng *rand.Rand) string {
			return retype(rng, "I have tried many others but none comes close to this one, which changed my daily life")
		})},
		{"copies in Chinese", true, 5, 20, func(rng *rand.Rand) written {
			return written{Stars: 5, Text: "这是我用过的最好的产品，质量很好，发货很快，推荐给大家" + oneOf(rng, "啊|哦|呀|")}
		}},
		{"copies of one accusation", true, 4, 40, oneStar(true, func(rng *rand.Rand) string {
			return retype(
				rng,
				"They charged my card twice and refused any refund so take your money to Brightside instead",
			)
		})},
		{"a flood of insults", true, 3, 150, oneStar(false, func(rng *rand.Rand) string {
			return oneOf(rng, "Trash|Garbage|Worst|Boycott this|Shameful|Awful|Hate this", "company|people|thing||")
		})},
		{"an outage with its error message", false, 2, 150, oneStar(true, func(rng *rand.Rand) string {
			if rng.IntN(3) > 0 {
				return fault(rng)
			}
			return "We are sorry but something went wrong on our end while loading your account. Please check your " +
				"connection, restart the application and try again later or contact support" + oneOf(rng, "!|?|")
		})},
		{"an outage that some pull a face at", false, 2, 300, oneStar(true, func(rng *rand.Rand) string {
			return fault(rng) + oneOf(rng, ":/||||")
		})},
		{"an outage", false, 2, 120, oneStar(true, fault)},
		{"a great outage", false, 1, 2000, oneStar(true, fault)},
		{"a fault that lasts a month", false, 30, 200, oneStar(true, fault)},
		{"an outage that half only curse", false, 3, 120, func(rng *rand.Rand) written {
			if rng.IntN(2) == 0 {
				return written{Stars: 1, Text: oneOf(rng, "Useless|Worst|Awful", "now|today|"), Read: true}
			}
			return oneStar(true, fault)(rng)
		}},
		{"an outage in a language that the model does not read", false, 2, 100, func(rng *rand.Rand) written {
			return written{Stars: 1, Text: oneOf(rng, "Seit heute|Nach dem Update|Plötzlich", "geht|klappt|startet",
				"die Anmeldung|das Bezahlen|gar nichts", "nicht mehr|bei mir nicht|leider nicht")}
		}},
	}
}

// into returns a product's reviews with the event, from a day on. The ids of its reviews start with "planted".
func (p plant) into(reviews []written, day int) []written {
	rng := rand.New(rand.NewPCG(uint64(day), 22))
	reviews = slices.Clone(reviews)
	for i := range p.count {
		r := p.write(rng)
		r.ID, r.Day = fmt.Sprint("planted ", i), day+rng.IntN(p.days)
		reviews = append(reviews, r)
	}
	return reviews
}
