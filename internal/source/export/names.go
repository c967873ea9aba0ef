package export

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"opine/internal/source/derive"
	"opine/internal/source/field"
	"opine/internal/source/table"
)

// Role is what a column is to a review.
type Role string

// The roles that a flag can give to a column.
const (
	ID      Role = "id"
	Text    Role = "text"
	Title   Role = "title"
	Rating  Role = "rating"
	Time    Role = "time"
	Updated Role = "updated"
	Product Role = "product"
	Source  Role = "source"
	Author  Role = "author"
	Link    Role = "link"
	// Reply is the business's answer, or a yes or a no for one. Only whether there is one is kept.
	Reply     Role = "reply"
	ReplyTime Role = "reply-time"
	Votes     Role = "votes"
)

const (
	liked       Role = "liked"
	disliked    Role = "disliked"
	ratingMax   Role = "rating_max"
	productCode Role = "product code"
	deleted     Role = "deleted"
	replyTo     Role = "reply to"
	translation Role = "translation"
	datePart    Role = "part of a date"
)

// These are no roles, but what else a header can speak of.
const (
	openQuestion   Role = "open question"
	closedQuestion Role = "closed question"
	answer         Role = "answer"
	business       Role = "business"
	figure         Role = "figure"
	otherEvent     Role = "other event"
	trait          Role = "trait"
	lodging        Role = "lodging"
)

// attributeRoles are kept as attributes of the same name.
var attributeRoles = []Role{"app_version", "country", "device", "language"}

// spellings lists each role's names, best first, in lower case and without accents, spaces or
// punctuation. Each is also known after "review" and "comment". A name that ends in ? has other
// meanings too. One that starts with + is only a word to look for within a header.
//
// This and stems are all the words that hint at a column's role. [releasedChoices] depends on them, so add only + words.
var spellings = map[Role]string{
	ID: `id? recommendationid feedbackid submissionid respondentid responseid? uuid? guid? bewertungsid idavis`,
	Text: `text body content review verifiedreviews customerreview userreview productreview fullreview
		reviewfull reviews fulltext originaltext originaltexttext textoriginal texttext bodyhtml comment
		comments customercomment customercomments usercomment guestcomment feedback customerfeedback
		userfeedback guestfeedback verbatim verbatims testimonial openendedresponse message opinion snippet
		bewertungstext rezensionstext rezension kommentar kommentare erfahrungsbericht bewertung avis avisclient
		textedelavis commentaire commentaires texte comentario comentarios resena texto recensione commento
		testo avaliacao recensie opmerking opmerkingen tekst beoordeling recension omdome anmeldelse opinia
		komentarz yorum отзыв 评论 レビュー description? details? detail? desc? caption? remarks? inhalt? contenu?
		contenido? sentence? +improve +improvement +reason +advice +suggestion +bio? +about? +profile?`,
	Title: `title headline heading header summary subject titlex titel uberschrift bewertungstitel titre titulo
		titolo tytul rubrik`,
	liked: `positivereview positive positives positivetext positivecomment positivefeedback liked likedtext
		whatguestliked pros positiv positif avispositif comentariopositivo positivebewertung +advantage +likes +vorteile`,
	disliked: `negativereview negative negatives negativetext negativecomment negativefeedback disliked
		dislikedtext whatguestdisliked cons negativ negatif avisnegatif comentarionegativo negativebewertung
		+disadvantage +dislike +nachteile`,
	Rating: `reviewerscore reviewerrating userrating customerrating guestrating guestscore userscore yourrating
		starrating rating stars overallrating ratingoverall ratingsoverall overallscore overall score star
		ratingvalue ratingratingvalue ratingscore ratingstars numberofstars bubblerating starsx starsy ratingx
		ratingy productrating? ratings? rate? sterne sternebewertung etoiles estrellas puntuacion valoracion
		calificacion stelle voto valutazione punteggio estrelas sterren waardering cijfer betyg ocena puan
		оценка 评分 評価 bewertung? note? nota? evaluation? avaliacao? beoordeling? csat? nps? npsscore? review?`,
	ratingMax: `ratingmax maxrating bestrating ratingbestrating ratingrange? ratingscale? outof?`,
	Time:      field.TimeNames + " +ts",
	Updated:   "asof " + field.UpdateNames,
	Product: `productname producttitle product itemname itemreviewedname appname apptitle app application
		hotelname hotel businessname business restaurantname restaurant placename placeinfoname place
		propertyname property listingname producthandle productslug produktname produkt nomduproduit produit
		nombredelproducto producto prodotto produto artikel item? companyname company? storename locationname
		webshopname airline airlinename game gamename movie booktitle coursename course drugname titley
		+venue +branch +outlet +store +shop`,
	productCode: `productid asin productasin parentasin asins sku productsku productcode productexternalid
		itemid businessid hotelid placeid gmapid locationid listingid offeringid propertyid appid packagename
		bundleid commentpostid clothingid businessunitid artikelnummer handle variation producturl`,
	Source:  `source platform sourceofreview site? channel quelle plattform fuente`,
	Author:  derive.AuthorNames + " +assignee +requester +employee +respondent +bio",
	Link:    `permalink url? link?`,
	deleted: `deleted isdeleted`,
	replyTo: `commentparent`,
	Votes: `+helpfulvote +helpfulcount +helpfulyes +helpfulnessnumerator +positivefeedbackcount +thumbsupcount +thumbsup
		+votesup +upvote +helpful +helpfulness +useful +usefulcount +likecount +likescount +votecount? +likes? +vote?
		+votesum +helpfulnessvotes +hilfreich +hilfreichestimmen +utile +utili +util +uteis +nuttig +nuttigestemmen`,
	translation: `+translated +translation +translate +english +en`,
	// A year, a month and a day, by turns.
	datePart: `+year +month +day +jahr +monat +tag +annee +mois +jour +ano +mes +dia +anno +mese +giorno`,
	trait: `+type +category +class +status +tag +label +topic +city +region +state +location +job +first +last +room
		+department +team +plan +group +paging +age +size +quantity +qty +night +level +priority +image +photo +picture`,

	"app_version": `appversionname reviewcreatedversion appversion version appversioncode`,
	"country": `country countrycode reviewercountry usercountry authorcountry customercountry
		consumercountrycode reviewernationality nationality territory storefront land pays pais paese`,
	"device": `device devicename devicemodel devicetype gerat appareil dispositivo`,
	"language": `language reviewerlanguage languagecode originallanguage userlanguage lang locale sprache langue
		idioma lingua taal`,
}

// stems are looked for anywhere in a header that is in lower case, so they also find "satisfied" and "replytext".
var stems = map[Role]*regexp.Regexp{
	Rating: regexp.MustCompile(`rating|\brate\b|stars?\b|score|satisf|recommend\b|\bnps\b|scale|` +
		`bewert|zufrieden|empfehl|\bnote[rz]?\b|calific|valut`),
	Time:  regexp.MustCompile(`date|datum|fecha|time|created|submitted|posted|published`),
	Reply: regexp.MustCompile(`repl(y|ies|ied)|antwort|r[eé]ponse|respuesta|r[ie]sposta`),
	// In a survey, an answer is the customer's.
	answer: regexp.MustCompile(`respon[sd]|resp_|answer`),
	business: regexp.MustCompile(`owner|seller|vendor|merchant|developer|admin|manage|staff|agent|moderat|` +
		`internal|company|business|store|shop|host|public|private`),
	openQuestion: regexp.MustCompile(
		`\?|tell us|describe|explain|share your|in your own words|open-ended|anything else|thoughts|suggestions`),
	// It has a list of answers, or is about the person.
	closedQuestion: regexp.MustCompile(`\b(name|e-?mail|address|phone|job|role|occupation|hear about|` +
		`how (likely|satisfied|often|many|long|old))\b|(^|[\d.:] )(which|when|where|who)\b`),
	figure: regexp.MustCompile(`average|avg|mean|count|total|number|num_|helpful|vote|` +
		`sentiment|confidence|trust|max|hotel.?star|group|captcha|id$`),
	otherEvent: regexp.MustCompile(`updat|modif|edit|scrap|crawl|export|fetch|import|order|` +
		`purchas|deliver|birth|join|since|check|seen|added|releas`),
	lodging: regexp.MustCompile(`hotel|guest|room|stay|property|reservation|night|travel`),
}

// meaning is a role that a name can have.
type meaning struct {
	role Role
	// rank is lowest for the best name of the role.
	rank int
	// doubtful is set where the name has other meanings too.
	doubtful bool
}

// ownRank is below the rank of every name that does not say that it is the review's own.
const ownRank = 1000

// meanings are those of a whole header, and wordMeanings those of some words within one.
var meanings, wordMeanings = byName(false), byName(true)

func byName(withWords bool) map[string][]meaning {
	all := map[string][]meaning{}
	for role, names := range spellings {
		for rank, name := range strings.Fields(names) {
			if !strings.Contains(name, "review") || role == Text {
				rank += ownRank
			}
			if withWords || name[0] != '+' {
				all[plain(name)] = append(all[plain(name)], meaning{role, rank, strings.HasSuffix(name, "?")})
			}
		}
	}
	return all
}

var (
	remark = regexp.MustCompile(`\s*(\(.*\)|\[.*\]|\*)\s*$|^(im|meta):`)
	// wrappers and leaves are the steps of a path that say nothing, as in data.attributes.rating.value.
	wrappers = []string{
		"data", "node", "attributes", "fields", "comments", "usercomment", "reviewtextparts", "dates", "meta",
		"metadata", "_source",
	}
	leaves = []string{"label", "value", "$date", "$oid", "$numberlong", "$numberint", "seconds", "rendered"}
)

// meaningsOf returns the roles that a column's name can have.
func meaningsOf(name string) []meaning {
	steps := strings.FieldsFunc(remark.ReplaceAllString(strings.ToLower(name), ""), func(r rune) bool {
		return r == '.' || r == '/'
	})
	steps = slices.DeleteFunc(steps, func(step string) bool { return step == "0" })
	for len(steps) > 1 && slices.Contains(wrappers, steps[0]) {
		steps = steps[1:]
	}
	for len(steps) > 1 && slices.Contains(leaves, steps[len(steps)-1]) {
		steps = steps[:len(steps)-1]
	}
	if len(steps) > 1 && steps[0] == "parent" {
		return parentMeanings(plain(strings.Join(steps[1:], "")))
	}
	key := plain(strings.Join(steps, ""))
	for _, suffix := range []string{"", "utc", "gmt", "iso"} {
		if found := prefixed(strings.TrimSuffix(key, suffix)); found != nil {
			return found
		}
	}
	return nil
}

// prefixed looks a name up as it is, or else without the word for what it belongs to. The review's
// own column beats a bare one, which may be the product's, and that beats a comment's.
func prefixed(key string) []meaning {
	if found := meanings[key]; found != nil {
		return found
	}
	for _, prefix := range []string{
		"reviews", "review", "reviewcomment", "customerreview", "productreview", "feedback", "comment",
	} {
		rest, ok := strings.CutPrefix(key, prefix)
		if found := slices.Clone(meanings[rest]); ok && found != nil {
			for i := range found {
				found[i].rank, found[i].doubtful = found[i].rank%ownRank, found[i].doubtful && found[i].role == Time
				if !strings.Contains(prefix, "review") {
					found[i].rank += 2 * ownRank
				}
			}
			return found
		}
	}
	return nil
}

// parentMeanings takes the object around a list of reviews for their product.
func parentMeanings(key string) []meaning {
	switch key {
	case "name", "title", "displayname":
		return []meaning{{Product, 3 * ownRank, false}}
	case "id":
		return []meaning{{productCode, 3 * ownRank, false}}
	}
	return slices.DeleteFunc(slices.Clone(meanings[key]), func(m meaning) bool {
		return m.role != Product && m.role != productCode && m.role != Source
	})
}

// plain keeps a name's letters and digits, in lower case and without accents.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFD.String(name))
}

func familiarity(name string) table.Familiarity {
	most := table.Unfamiliar
	for _, m := range meaningsOf(name) {
		if m.role == Text && !m.doubtful {
			return table.Essential
		}
		most = table.Familiar
	}
	return most
}
