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
	yearPart    Role = "year"
	monthPart   Role = "month"
	dayPart     Role = "day"
)

// attributeRoles are kept as attributes of the same name.
var attributeRoles = []Role{"app_version", "country", "device", "language"}

// spellings lists each role's names, best first, in lower case and without accents, spaces or
// punctuation. Each is also known after "review" and "comment". A name that ends in ? has other
// meanings too, and counts only if the column's values fit.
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
		contenido? sentence?`,
	Title: `title headline heading header summary subject titlex titel uberschrift bewertungstitel titre titulo
		titolo tytul rubrik`,
	liked: `positivereview positive positives positivetext positivecomment positivefeedback liked likedtext
		whatguestliked pros positiv positif avispositif comentariopositivo positivebewertung`,
	disliked: `negativereview negative negatives negativetext negativecomment negativefeedback disliked
		dislikedtext whatguestdisliked cons negativ negatif avisnegatif comentarionegativo negativebewertung`,
	Rating: `reviewerscore reviewerrating userrating customerrating guestrating guestscore userscore yourrating
		starrating rating stars overallrating ratingoverall ratingsoverall overallscore overall score star
		ratingvalue ratingratingvalue ratingscore ratingstars numberofstars bubblerating starsx starsy ratingx
		ratingy productrating? ratings? rate? sterne sternebewertung etoiles estrellas puntuacion valoracion
		calificacion stelle voto valutazione punteggio estrelas sterren waardering cijfer betyg ocena puan
		оценка 评分 評価 bewertung? note? nota? evaluation? avaliacao? beoordeling? csat? nps? npsscore? review?`,
	ratingMax: `ratingmax maxrating bestrating ratingbestrating ratingrange? ratingscale? outof?`,
	Time:      field.TimeNames,
	Updated:   "asof " + field.UpdateNames,
	Product: `productname producttitle product itemname itemreviewedname appname apptitle app application
		hotelname hotel businessname business restaurantname restaurant placename placeinfoname place
		propertyname property listingname producthandle productslug produktname produkt nomduproduit produit
		nombredelproducto producto prodotto produto artikel item? companyname company? storename locationname
		webshopname airline airlinename game gamename movie booktitle coursename course drugname titley`,
	productCode: `productid asin productasin parentasin asins sku productsku productcode productexternalid
		itemid businessid hotelid placeid gmapid locationid listingid offeringid propertyid appid packagename
		bundleid commentpostid clothingid businessunitid artikelnummer handle variation producturl`,
	Source:  `source platform sourceofreview site? channel quelle plattform fuente`,
	Author:  derive.AuthorNames,
	Link:    `permalink url? link?`,
	deleted: `deleted isdeleted`,
	replyTo: `commentparent`,

	"app_version": `appversionname reviewcreatedversion appversion version appversioncode`,
	"country": `country countrycode reviewercountry usercountry authorcountry customercountry
		consumercountrycode reviewernationality nationality territory storefront land pays pais paese`,
	"device": `device devicename devicemodel devicetype gerat appareil dispositivo`,
	"language": `language reviewerlanguage languagecode originallanguage userlanguage lang locale sprache langue
		idioma lingua taal`,
}

// clueWords are like spellings, for what is told by a word within a header together with the values under it.
var clueWords = map[Role]string{
	Reply: `reply replies replied antwort reponse respuesta risposta resposta response? resp? responded? answer? answered?`,
	Votes: `helpfulvote helpfulcount helpfulyes helpfulnessnumerator positivefeedbackcount thumbsupcount thumbsup
		votesup upvote helpful helpfulness useful usefulcount likecount likescount votecount? likes? votes? vote?`,
	Text:        `improve improvement reason advice suggestion`,
	liked:       `advantage likes vorteile`,
	disliked:    `disadvantage dislike nachteile`,
	Author:      `assignee requester employee`,
	translation: `translated translation translate english en`,
	yearPart:    `year jahr annee ano anno`,
	monthPart:   `month monat mois mes mese`,
	dayPart:     `day tag jour dia giorno`,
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

var meanings, clueMeanings = byName(spellings), byName(clueWords)

func byName(lists map[Role]string) map[string][]meaning {
	all := map[string][]meaning{}
	for role, names := range lists {
		for rank, name := range strings.Fields(names) {
			name, doubtful := strings.CutSuffix(name, "?")
			if !strings.Contains(name, "review") || role == Text {
				rank += ownRank
			}
			all[plain(name)] = append(all[plain(name)], meaning{role, rank, doubtful})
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

// lookUp returns the roles that a plain name can have.
func lookUp(name string) []meaning { return slices.Concat(meanings[name], clueMeanings[name]) }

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
