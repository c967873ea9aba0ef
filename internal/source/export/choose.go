package export

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"opine/internal/source/derive"
	"opine/internal/source/table"
)

// Every role is given in one way. A function weighs what each free column's values say for the role, the header adds
// its hint, and the column with the most of both has it.

// evidence is what a column's values say for a role.
type evidence int

const (
	refuted evidence = iota - 1 // No name helps.
	silent                      // There are none, or none that can be read. It takes a name with no other meaning.
	weak                        // They may as well be something else. It takes a name.
	fitting                     // They are of the right kind. It takes a word in the header.
	telling                     // They need no hint.
)

// chooser gives each column at most one role, besides those that flags give it.
type chooser struct {
	columns []*column
	// flagged holds the roles that flags have settled, with no columns for "none".
	flagged map[Role][]*column
	taken   map[*column]bool
	// hintAt says how headers are read. asReleased is set where a role has only one column, as in [releasedChoices].
	hintAt     func(*column, Role) (hint, int)
	asReleased bool
	// splitDate is the date that several of the columns make, or nil.
	splitDate *column
	// messages is set for JSON with a "text", where the names of opine's own fields beat all others.
	messages, isJSON, headless bool
	// stars is the likeliest rating, to compare other columns with before it is chosen.
	stars *column
	// starsAreClass is set where a column "stars" may be a hotel's own.
	starsAreClass bool
	m             mapping
}

func newChooser(t *table.Table, columns []*column, options Options) (*chooser, error) {
	if len(columns) == 0 {
		return nil, errors.New("no row can be read")
	}
	c := &chooser{
		columns: columns, flagged: map[Role][]*column{}, taken: map[*column]bool{}, hintAt: (*column).hintAt,
		isJSON: t.Format == table.JSON, headless: t.Headless,
	}
	if err := c.followFlags(options); err != nil {
		return nil, err
	}
	c.messages = c.isJSON && c.named("text") != nil
	for _, column := range c.free() {
		if c.messages && len(column.name) > len(nested) && strings.EqualFold(column.name[:len(nested)], nested) {
			c.keep(column.name[len(nested):], column)
		}
	}
	return c, nil
}

// chooseAll starts with the product, since what is the same on all of its rows is no review's own.
func (c *chooser) chooseAll() error {
	m := &c.m
	c.stars = cmp.Or(slices.Concat(c.flagged[Rating], c.ranked(Rating, c.weighRating))...)
	c.chooseProduct(c.weighProduct)
	if m.product != nil && !c.isFlagged(Product) && m.product.meanings == nil && !m.product.isLabel() &&
		!m.product.mentions(Product) {
		c.note("%q is the product, because many rows share its names. If it is not: --product-column none",
			m.product.title())
	}
	if err := c.chooseTexts(); err != nil {
		return err
	}
	c.starsAreClass = c.hasHalves()
	m.ofHotels = c.hasHalves() &&
		slices.ContainsFunc(c.columns, func(column *column) bool { return column.has(lodging) })
	for _, column := range c.free() {
		column.nameLike(m.texts[0])
	}
	if m.title == nil {
		m.title = c.choose(Title, weighTitle)
	}
	m.rating = c.chooseWithGaps(Rating, c.weighRating)
	c.explainRating()
	c.splitDate = splitDate(c.free())
	c.chooseTimes(c.weighTime)
	c.splitDate = nil
	c.chooseRest()
	return nil
}

type candidate struct {
	*column
	hint     hint
	evidence evidence
	rank     int
}

// compare puts the better candidate first.
func (a candidate) compare(b candidate) int {
	sum := func(c candidate) int { return int(c.hint) + int(min(c.evidence, fitting)) }
	return cmp.Or(sum(b)-sum(a), int(b.evidence-a.evidence), a.rank-b.rank)
}

// candidates returns the free columns that may have a role, best first.
func (c *chooser) candidates(role Role, weigh func(*column) evidence) (found []candidate) {
	columns := c.free()
	if c.splitDate != nil && !c.taken[c.splitDate] {
		columns = append(columns, c.splitDate)
	}
	for _, column := range columns {
		hint, rank := c.hintAt(column, role)
		if hint == elsewhere {
			continue
		}
		if c.messages && role != ID && isOwn(column, role) {
			rank = -ownRank
		}
		e := weigh(column)
		if e == telling || e == fitting && hint >= worded || e == weak && hint == named ||
			e == silent && column.surely(role) {
			found = append(found, candidate{column, hint, e, rank})
		}
	}
	slices.SortStableFunc(found, candidate.compare)
	return found
}

func (c *chooser) ranked(role Role, weigh func(*column) evidence) (columns []*column) {
	for _, found := range c.candidates(role, weigh) {
		columns = append(columns, found.column)
	}
	return columns
}

// choose gives a role to the column that a flag names, or else to the best candidate. Of several that nothing tells
// apart, such as ratings for food and for service, it takes none.
func (c *chooser) choose(role Role, weigh func(*column) evidence) *column {
	if columns, ok := c.flagged[role]; ok {
		return cmp.Or(columns...)
	}
	found := c.candidates(role, weigh)
	if found == nil {
		return nil
	}
	best := found[0]
	tied := []*column{best.column}
	for _, other := range found[1:] {
		if best.hint < named && best.rank == 0 && best.compare(other) == 0 && !other.fillsGapsOf(tied...) &&
			!slices.Equal(other.cells, best.cells) {
			tied = append(tied, other.column)
		}
	}
	if len(tied) > 1 {
		c.note("Several columns may hold the %s (%s). Choose one with --%[1]s-column", role, list(tied))
		return nil
	}
	c.take(best.column)
	return best.column
}

// chooseWithGaps also takes the other hinted candidates that have values only where the best has none.
func (c *chooser) chooseWithGaps(role Role, weigh func(*column) evidence) *column {
	best := c.choose(role, weigh)
	if best == nil || best.members != nil || c.isFlagged(role) || c.asReleased {
		return best
	}
	members := []*column{best}
	for _, other := range c.candidates(role, weigh) {
		if other.hint > unnamed && other.evidence >= fitting && other.members == nil && !other.isParents() &&
			other.fillsGapsOf(members...) {
			members = append(members, other.column)
		}
	}
	c.take(members...)
	return joined(members)
}

// where weighs values by one test.
func where(fits func(*column) bool) func(*column) evidence {
	return func(c *column) evidence {
		switch {
		case !fits(c):
			return refuted
		case len(c.values) == 0:
			return weak
		}
		return fitting
	}
}

func anyValues(*column) bool { return true }

func weighTitle(c *column) evidence {
	return where(func(c *column) bool { return len(c.values) == 0 || isOwn(c, Title) || c.holdsWords() })(c)
}

func (c *chooser) take(columns ...*column) {
	for _, column := range slices.Concat(columns, parts(columns...)) {
		c.taken[column] = true
	}
}

// free returns the columns that have no role and pass all the tests.
func (c *chooser) free(tests ...func(*column) bool) (found []*column) {
	for _, candidate := range c.columns {
		if !c.taken[candidate] &&
			!slices.ContainsFunc(tests, func(test func(*column) bool) bool { return !test(candidate) }) {
			found = append(found, candidate)
		}
	}
	return found
}

func (c *chooser) isFlagged(role Role) bool {
	_, flagged := c.flagged[role]
	return flagged
}

func (c *chooser) note(format string, args ...any) {
	c.m.notes = append(c.m.notes, fmt.Sprintf(format, args...))
}

func (c *chooser) keep(name string, column *column) {
	if column != nil {
		c.taken[column], c.m.attributes = true, append(c.m.attributes, attribute{name, column})
	}
}

// keepRest keeps the columns that have no role as attributes. A reply has one, so its words are not kept.
func (c *chooser) keepRest() {
	for _, column := range c.free(func(column *column) bool { return column.name != "" }) {
		c.keep(column.name, column)
	}
}

// chooseRest gives the roles that always take a name.
func (c *chooser) chooseRest() {
	m := &c.m
	m.ratingMax = c.choose(ratingMax, where(func(column *column) bool {
		return m.rating != nil && (column.surely(ratingMax) || column.holdsRatings())
	}))
	m.author = c.choose(Author, where(func(column *column) bool { return !column.isSharedName(manyNames) }))
	if m.author != nil && slices.ContainsFunc(m.author.cells, derive.IsAnonymous) {
		m.guest = c.choose(Author, where(func(column *column) bool { return !column.isBareName() }))
	}
	m.source = c.choose(Source, where(func(column *column) bool { return !column.mostly(notText.MatchString) }))
	m.deleted, m.replyTo = c.choose(deleted, where(anyValues)), c.choose(replyTo, where(anyValues))
	for _, role := range attributeRoles {
		if !slices.ContainsFunc(m.attributes, func(a attribute) bool { return a.name == string(role) }) {
			c.keep(string(role), c.choose(role, where(anyValues)))
		}
	}
	m.own = c.isJSON && len(m.texts) == 1 && isOwn(m.texts[0], Text) && isOwn(m.title, Title) &&
		isOwn(m.rating, Rating) && isOwn(m.time, Time) && isOwn(m.product, Product) && isOwn(m.source, Source)
	c.chooseID()
	m.own = m.own && isOwn(m.id, ID)
	m.link = c.choose(Link, where(c.linksToOneReview))
}

var asin = regexp.MustCompile(`^B0[0-9A-Z]{8}$`)

func (c *chooser) chooseID() {
	m := &c.m
	var shared []*column
	m.id = c.choose(ID, where(func(column *column) bool {
		if column.has(answer) && !column.surely(ID) && len(column.values) < len(column.cells) {
			return false // With gaps, it is the id of a seller's reply.
		}
		values, reviews := column.spread(m.texts[0])
		// In reviews.text beside id, the id is that of what the reviews belong to.
		if reviews >= 3 && values*2 <= reviews && !m.own || column.mostly(asin.MatchString) ||
			len(column.values) > 0 && m.productCode != nil && slices.Equal(column.cells, m.productCode.cells) ||
			isOwn(column, ID) && strings.HasPrefix(strings.ToLower(m.texts[0].name), "reviews.") {
			shared = append(shared, column)
			return false
		}
		return true
	}))
	for _, column := range shared {
		if m.id != nil && len(m.id.values) > 0 && m.id.meanings[0].rank < column.meanings[0].rank {
			continue
		}
		c.note("%q is not the id, because one value stands for several reviews or for a product. "+
			"If it is: --id-column %s", column.name, Quoted(column.name))
		if m.product == nil && !c.isFlagged(Product) && plain(column.name) == string(ID) {
			m.product, m.productCode, c.taken[column] = column, column, true
		}
	}
}

var productPage = regexp.MustCompile(`(?i)/(dp|products?|biz|hotel|app|apps|place|item|itm)/`)

// linksToOneReview tells a review's own link from that of the page that it is on.
func (c *chooser) linksToOneReview(link *column) bool {
	values, reviews := link.spread(c.m.texts[0])
	if m, _ := link.meaning(Link); !m.doubtful {
		return values*2 > reviews || reviews == 0
	}
	return values*50 >= reviews*49 && link.mostly(func(value string) bool {
		return strings.Contains(strings.ToLower(value), "review") || strings.Contains(value, "#") ||
			!productPage.MatchString(value)
	})
}
