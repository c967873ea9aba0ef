package grouping

import "strings"

// These lists are of English in general, and of no one trade. Words are in lower case, without apostrophes.
var (
	// judgements say that something is bad, or how it feels, but not what is wrong with it.
	judgements = set(`bad badly worse worst terrible terribly horrible horribly horrid horrendous awful poor poorly
		poorest lousy pathetic abysmal atrocious appalling dreadful deplorable dismal disgraceful disgrace shameful shame
		unacceptable ridiculous ridiculously absurd crazy insane unbelievable outrageous stupid dumb silly weird nonsense
		joke mess disaster nightmare garbage trash rubbish crap crappy shit shitty bs sucks suck sucked sucky stinks
		annoying annoyed annoys annoyance frustrating frustrated frustration irritating irritated irritates
		aggravating infuriating upsetting upset angry mad furious sad unhappy disappointing disappointed disappointment
		dissatisfied unsatisfied unsatisfactory displeased unimpressed bummer letdown hate hated dislike disliked
		problem problems issue issues complaint downside downfall drawback negative unfair wrong meh mediocre subpar
		good great best greatest nice better like liked love fan happy pleased impressed satisfied fair ok okay fun
		improve improved improvement fix fixed fixing resolve resolved`)
	// fillers carry nothing that could tell one complaint from another.
	fillers = set(`a an the this that it its is are was were be been being am im i we me my our so very really too
		quite pretty just bit little kind kinda sort of absolutely extremely totally completely super such most more ever
		not never didnt dont doesnt isnt wasnt arent werent do did does could would should can have has had get gets
		getting got and or but at all with about only one big huge major biggest main please needs need to hope wish you they will soon`)
	// wholes are aspects that stand for the business or its product as a whole.
	wholes = set(`app application game product company business hotel property place restaurant store shop airline
		brand experience stay thing everything issue problem`)
	// pronouns mean nothing outside their review.
	pronouns = set(`i im ive me my we us our you your it its they them their he she him her this that these those
		thing things stuff everything something`)
	// intensifiers are one customer's emphasis.
	intensifiers = set(`very really extremely super so soo sooo quite pretty incredibly ridiculously insanely absolutely
		totally completely terribly horribly overly way just even literally actually basically simply somewhat slightly
		bit kinda rather fairly also again another`)
	// numbers are true of one customer only.
	numbers = set(`two three four five six seven eight nine ten twelve twenty thirty twice half`)
	// negations make no sense in pairs: "no one can't help".
	negations = set(`no not never nothing nobody none cant cannot dont doesnt didnt wont wouldnt couldnt isnt wasnt`)
	// links may stand between an aspect and its phrase: "room was small".
	links = set(`is are was were has have had been be being a an the my our of for in on to with at still keeps kept
		gets get got felt feels seemed seems always too`)
	// danglers leave a phrase unfinished.
	danglers = set(`a an the and or but of for to with from at as than so is are was were be very even`)
)

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}
