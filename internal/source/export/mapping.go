package export

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"opine/internal/source/derive"
	"opine/internal/source/table"
)

// mapping says which columns a review is made of. A role without a column is nil.
type mapping struct {
	// texts are joined, a line each.
	texts                                       []*column
	id, title, rating, ratingMax, time, updated *column
	product, productCode, source, author, link  *column
	// guest names the author where the author's column does not, as for a customer with no account.
	guest            *column
	deleted, replyTo *column
	attributes       []attribute
	// own is set for opine's own messages, which are held to their contract.
	own bool
	// ofHotels is set for a hotel's reviews in two halves, liked and disliked, which booking sites rate out of 10.
	ofHotels bool
	// textIsGuessed is set where no name said which column is the text.
	textIsGuessed bool
	// spareTexts are for a row that has none of the texts, and translation is the text in another language.
	spareTexts  []*column
	translation *column
	// replies are the business's answers, and page is the review's address, whether or not that can serve as an id.
	replies                []*column
	replyTime, votes, page *column
	// notes say why a likely column was passed over.
	notes []string
}

type attribute struct {
	name   string
	column *column
}

// chooser gives each column at most one role, besides those that flags give it.
type chooser struct {
	columns []*column
	// flagged holds the roles that flags have settled, with no columns for "none".
	flagged map[Role][]*column
	taken   map[*column]bool
	// joined are the fields that flags have made of several columns.
	joined []*column
	// messages is set for JSON with a "text", where the names of opine's own fields beat all others.
	messages bool
	m        mapping
}

// chooseByName gives the roles by the columns' names and their first values, as release 0.1.0 did. Reviews are stored
// under the ids that this reading gave them, so it must not change: a better choice belongs in [chooser.revise].
func chooseByName(format table.Format, columns []*column, options Options) (*chooser, error) {
	if len(columns) == 0 {
		return nil, errors.New("no row can be read")
	}
	c := &chooser{columns: columns, flagged: map[Role][]*column{}, taken: map[*column]bool{}}
	if err := c.followFlags(options); err != nil {
		return nil, err
	}
	m := &c.m
	c.messages = format == table.JSON && c.named("text") != nil
	if c.messages {
		for _, column := range columns {
			if len(column.name) > len(nested) && strings.EqualFold(column.name[:len(nested)], nested) &&
				!c.taken[column] {
				c.keep(column.name[len(nested):], column)
			}
		}
	}
	c.chooseTexts()
	m.ofHotels = c.areOfHotels()
	c.chooseRating()
	c.chooseTimes()
	c.chooseProduct()
	m.source = c.pick(Source, func(column *column) bool { return !column.mostly(notText.MatchString) })
	m.deleted, m.replyTo = c.pick(deleted, nil), c.pick(replyTo, nil)
	for _, role := range attributeRoles {
		if !slices.ContainsFunc(m.attributes, func(a attribute) bool { return a.name == string(role) }) {
			c.keep(string(role), c.pick(role, nil))
		}
	}
	m.own = format == table.JSON && len(m.texts) == 1 && isOwn(m.texts[0], Text) && isOwn(m.title, Title) &&
		isOwn(m.rating, Rating) &&
		isOwn(m.time, Time) && isOwn(m.product, Product) && isOwn(m.source, Source)
	c.chooseID()
	m.own = m.own && isOwn(m.id, ID)
	m.link = c.pick(Link, c.linksToOneReview)
	return c, nil
}

// keepRest keeps the columns that have no role as attributes. A reply has one, so its words are not kept.
func (c *chooser) keepRest() {
	for _, column := range c.free(func(column *column) bool { return column.name != "" }) {
		c.keep(column.name, column)
	}
}

func (c *chooser) areOfHotels() bool {
	has := func(role Role) bool {
		return slices.ContainsFunc(c.m.texts, func(text *column) bool { return text.mentions(role) })
	}
	return has(liked) && has(disliked) && slices.ContainsFunc(c.columns, func(column *column) bool {
		return namesLodging.MatchString(column.wording())
	})
}

var namesLodging = regexp.MustCompile(`hotel|guest|room|stay|property|reservation|night|travel`)

// noColumn stands for a text that a file does not have.
func noColumn(beside []*column) *column {
	rows := sampleRows
	if len(beside) > 0 {
		rows = len(beside[0].cells) + len(beside[0].laterCells)
	}
	return &column{index: -1, name: "text", meanings: meaningsOf("text"), cells: make([]string, rows)}
}

// nested starts the name of an attribute in opine's own messages.
const nested = "attributes."

func isOwn(c *column, role Role) bool { return c == nil || strings.EqualFold(c.name, string(role)) }

func (c *chooser) followFlags(options Options) error {
	for role, names := range options.Columns {
		for _, name := range names {
			found, err := c.find(name)
			switch {
			case err != nil && strings.EqualFold(name, "none") && role != Text:
			case err != nil:
				return fmt.Errorf("--%s-column: %w", role, err)
			}
			c.flagged[role] = append(c.flagged[role], found...)
			for _, column := range found {
				c.taken[column] = true
			}
		}
		if several := c.flagged[role]; len(several) > 1 && role != Text && role != Reply {
			field := joined(several)
			if role == Time {
				field = cmp.Or(joinedDate(several), field)
			}
			c.flagged[role], c.joined = []*column{field}, append(c.joined, field)
		}
	}
	for _, kept := range options.Keep {
		found, err := c.find(kept)
		name, spelt, renamed := strings.Cut(kept, "=")
		renamed = renamed && err != nil
		if renamed {
			found, err = c.find(spelt)
		}
		if err != nil && kept != "*" {
			return fmt.Errorf("--keep: %w", err)
		}
		for _, column := range found {
			if !renamed {
				name = cmp.Or(column.name, column.label, kept)
			}
			c.m.attributes = append(c.m.attributes, attribute{name, column})
		}
	}
	return nil
}

// find returns the column of a name or number, or those of several with commas between.
func (c *chooser) find(name string) ([]*column, error) {
	one := func(name string) *column {
		for _, matches := range []func(*column) bool{
			func(column *column) bool { return column.name == name },
			func(column *column) bool { return plain(name) != "" && plain(column.name) == plain(name) },
			func(column *column) bool { return plain(name) != "" && plain(column.label) == plain(name) },
			func(column *column) bool { return strconv.Itoa(column.index+1) == strings.TrimSpace(name) },
		} {
			if at := slices.IndexFunc(c.columns, matches); at >= 0 {
				return c.columns[at]
			}
		}
		return nil
	}
	found := []*column{one(name)}
	if found[0] == nil { // The path of a list's answers names those to every question.
		found = slices.DeleteFunc(slices.Clone(c.columns), func(column *column) bool {
			return !column.isAnswer || !strings.HasPrefix(column.name, name+" (")
		})
	}
	if len(found) == 0 {
		for part := range strings.SplitSeq(name, ",") {
			found = append(found, one(part))
		}
	}
	if slices.Contains(found, nil) {
		return nil, fmt.Errorf("there is no column %q (found: %s)", name, list(c.columns))
	}
	return found, nil
}

func (c *chooser) named(name string) *column {
	if at := slices.IndexFunc(c.columns, func(column *column) bool { return column.is(name) }); at >= 0 {
		return c.columns[at]
	}
	return nil
}

func (c *chooser) keep(name string, column *column) {
	if column != nil {
		c.taken[column], c.m.attributes = true, append(c.m.attributes, attribute{name, column})
	}
}

// candidates returns the free columns whose names fit a role, best first, and empty ones last.
func (c *chooser) candidates(role Role) []*column {
	var found []*column
	for _, column := range c.columns {
		if _, ok := column.meaning(role); ok && !c.taken[column] {
			found = append(found, column)
		}
	}
	rank := func(column *column) int {
		if c.messages && role != ID && isOwn(column, role) {
			return -1
		}
		m, _ := column.meaning(role)
		return m.rank
	}
	slices.SortStableFunc(found, func(a, b *column) int {
		return cmp.Or(min(len(b.values), 1)-min(len(a.values), 1), rank(a)-rank(b))
	})
	return found
}

// pick gives a role to the column that a flag names, or else to the best one that fits.
func (c *chooser) pick(role Role, fits func(*column) bool) *column {
	if columns, ok := c.flagged[role]; ok {
		return cmp.Or(columns...)
	}
	for _, column := range c.candidates(role) {
		if fits == nil || fits(column) {
			c.taken[column] = true
			return column
		}
	}
	return nil
}

// sure accepts any values, for a column whose name has no other meaning. If its values cannot be read, the summary says
// so.
func sure(role Role) func(*column) bool {
	return func(c *column) bool {
		m, _ := c.meaning(role)
		return !m.doubtful
	}
}

// either returns the result of the first choice that has one.
func either(choices ...func() *column) *column {
	for _, choice := range choices {
		if column := choice(); column != nil {
			return column
		}
	}
	return nil
}

func (c *chooser) picking(role Role, fits func(*column) bool) func() *column {
	return func() *column { return c.pick(role, fits) }
}

func (c *chooser) chooseRating() {
	m := &c.m
	m.rating = either(
		c.picking(Rating, func(column *column) bool {
			return column.holdsRatings() && (!m.ofHotels || !column.is("stars"))
		}),
		c.picking(Rating, (*column).holdsRatings),
		c.ratingByWording,
		c.picking(Rating, func(column *column) bool { return sure(Rating)(column) && !column.holdsThumbs() }))
	m.ratingMax = c.pick(ratingMax, func(column *column) bool {
		return m.rating != nil && (sure(ratingMax)(column) || column.holdsRatings())
	})
}

func (c *chooser) chooseTimes() {
	m := &c.m
	m.updated = c.pick(Updated, func(column *column) bool {
		return column.holdsDates() || len(column.values) == 0 && sure(Updated)(column)
	})
	m.time = either(
		c.picking(Time, func(column *column) bool {
			return column.holdsDates() && sure(Time)(column) && !column.holdsRelativeDates()
		}),
		c.picking(Time, (*column).holdsDates),
		c.timeByWording,
		c.picking(Time, func(column *column) bool {
			return sure(Time)(column) && (len(column.values) > 0 || m.updated == nil)
		}))
	if m.time == nil && !c.isFlagged(Time) && !m.updated.is("asof") {
		m.time = m.updated
	}
	// Google Play moves a review's only time when it is edited.
	if m.updated == nil && !c.isFlagged(Updated) && m.time.is("at") && c.named("reviewid") != nil {
		m.updated = m.time
	}
}

// chooseProduct also settles "title" and "name", which some exports give to the product.
func (c *chooser) chooseProduct() {
	m := &c.m
	title := c.named("title")
	ofPlace := title != nil && !c.taken[title] && c.named("placeid") != nil && len(c.candidates(Product)) == 0
	m.title = c.pick(Title, func(column *column) bool {
		return (column != title || !ofPlace) && (len(column.values) == 0 || column.is("title") || column.holdsWords())
	})
	const enoughToTell = 10
	name := c.named("name")
	repeats := name != nil && len(name.values) > 0 && distinct(name.values)*2 <= len(name.values) &&
		!name.mostly(derive.IsAnonymous)
	m.author = c.pick(Author, func(column *column) bool {
		return column != name || !repeats || len(name.values) < enoughToTell
	})
	if m.author != nil && slices.ContainsFunc(m.author.cells, derive.IsAnonymous) {
		m.guest = c.pick(Author, func(column *column) bool { return !column.is("name") })
	}
	m.product, m.productCode = c.pick(Product, nil), c.pick(productCode, nil)
	if c.isFlagged(Product) {
		if m.productCode != nil {
			c.taken[m.productCode] = false
		}
		m.productCode = m.product
		return
	}
	switch {
	case m.product != nil:
	case title != nil && !c.taken[title] && len(title.values) > 0 && (ofPlace || m.title != nil):
		m.product = title
	case repeats && !c.taken[name]:
		m.product = name
	}
	// A name is what people read, and a code is what stays the same when the name changes.
	m.product, m.productCode = cmp.Or(m.product, m.productCode), cmp.Or(m.productCode, m.product)
	c.taken[m.product] = true
}

var asin = regexp.MustCompile(`^B0[0-9A-Z]{8}$`)

func (c *chooser) chooseID() {
	m := &c.m
	m.id = c.pick(ID, func(column *column) bool {
		values, reviews := column.spread(m.texts[0])
		repeats := reviews >= 3 && values*2 <= reviews && !m.own
		code := column.mostly(asin.MatchString) ||
			len(column.values) > 0 && m.productCode != nil && slices.Equal(column.cells, m.productCode.cells)
		// In reviews.text beside id, the id is that of what the reviews belong to.
		code = code || column.is("id") && !strings.Contains(column.name, ".") &&
			strings.HasPrefix(strings.ToLower(m.texts[0].name), "reviews.")
		switch {
		case column.is("responseid") && len(column.values) < len(column.cells):
			// With gaps, it is the id of a seller's reply.
			return false
		case !repeats && !code:
			return true
		}
		m.notes = append(m.notes, fmt.Sprintf(
			"%q is not the id, because one value stands for several reviews or for a product. If it is: --id-column %s",
			column.name, Quoted(column.name)))
		if m.product == nil && !c.isFlagged(Product) && column.is("id") {
			m.product, m.productCode, c.taken[column] = column, column, true
		}
		return false
	})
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
