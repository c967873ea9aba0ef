package text

import "strings"

// grammar is what the rules for sentences and names need to know of a language other than English.
type grammar struct {
	// articles are dropped from the start of a name. One that ends in an apostrophe is glued to its noun.
	articles wordSet
	// links end the part of a name that has a number: "toallas de baño" is "toalla de baño".
	links wordSet
	// openers take a capital to start a sentence, and are seldom part of a name.
	openers wordSet
	// compounds says that the noun comes last, also within a word, and that only it has a plural.
	compounds bool
}

var grammars = map[string]grammar{
	"de": {
		articles: setOf(`der die das den dem des ein eine einen einem einer eines mein meine meinen meinem meiner
			unser unsere unseren unserem unserer diese dieser dieses diesen diesem`),
		links:     setOf(`der des von vom für mit im in am an auf zum zur zu bei beim und oder`),
		openers:   setOf(`Ich Wir Es Der Die Das Leider Aber Alles Sehr Auch Nur Man Fazit`),
		compounds: true,
	},
	"es": {
		articles: setOf(`el la los las un una unos unas mi mis su sus nuestro nuestra nuestros nuestras este esta
			estos estas`),
		links:   setOf(`de del en con sin para por al a y o que`),
		openers: setOf(`Pero Muy Hay Nos Además También Lo Es Todo`),
	},
	"fr": {
		articles: setOf(`le la les l' d' un une des du mon ma mes notre nos votre vos leur leurs ce cet cette ces`),
		links:    setOf(`de d du des à a au aux en pour avec sans sur dans par et ou`),
		openers:  setOf(`Je Nous Il Ils Elle Mais Très Bref Merci Cela Ce`),
	},
	"it": {
		articles: setOf(`il lo la l' i gli le un un' uno una mio mia miei mie nostro nostra nostri nostre questo questa
			questi queste quest' quell' d' dell' all' dall' nell' sull' coll'`),
		links: setOf(`di d da del dell dello della dei degli delle dal dalla a al all allo alla ai agli alle in nel nell
			nella con per su sul sulla e o`),
		openers: setOf(`Ho Abbiamo Ma Non Molto Sono Grazie Purtroppo Tutto`),
	},
	"nl": {
		articles:  setOf(`de het een mijn ons onze jullie hun deze dit die dat`),
		links:     setOf(`van met voor op in aan bij over naar en of`),
		openers:   setOf(`Ik Wij We Maar Helaas Alles Zeer Ook Dit Er`),
		compounds: true,
	},
	"pt": {
		articles: setOf(`o a os as um uma uns umas meu minha meus minhas seu sua seus suas nosso nossa nossos nossas
			este esta estes estas esse essa esses essas`),
		links:   setOf(`de do da dos das em no na nos nas com sem para por ao à e ou`),
		openers: setOf(`Eu Mas Muito Não Tudo Infelizmente Também Foi`),
	},
}

type wordSet map[string]bool

func setOf(words string) wordSet {
	all := wordSet{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}
