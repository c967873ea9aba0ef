package export

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"opine/internal/source/field"
	"opine/schemas"
)

// clues are what tells a review from others, besides what its message holds.
type clues struct {
	product, author, link string
	// timeMoves is set where another export may give the review another time.
	timeMoves bool
	// edited is set where the file has update times, and so may hold several states of one review.
	edited     bool
	attributes map[string]string
	// interpreted is set where the review's time or rating is not what its literal reading gives.
	interpreted bool
}

// identify gives a row the id of its literal reading: that of the values which the file stores, with no regard
// for the name of a zone or for the scale of other sources. Databases hold reviews under those ids, so
// reading a value better must not change them.
func (f *File) identify(ids *identifier, row *Row, c clues) error {
	if row.cells.Stored == nil && (!c.interpreted || row.ID != "") {
		return ids.identify(row, c)
	}
	literal := Row{cells: row.cells}
	if row.cells.Stored != nil {
		literal.cells.Cells = row.cells.Stored
	}
	h := *f.habitsOf(f.mapping.source.of(row.cells))
	h.scale, h.dates.IgnoreZoneNames = h.ownScale, true
	literalClues, err := f.read(&literal, &h)
	if err != nil { // That reading is no review, so it has no id.
		return ids.identify(row, c)
	}
	err = ids.identify(&literal, literalClues)
	row.ID, row.Repeated = literal.ID, literal.Repeated
	return err
}

// digest stands for an id, or for what one is derived from.
type digest [12]byte

// identifier gives ids to the rows of one file.
type identifier struct {
	seen   *counter
	buffer []byte
}

func newIdentifier(rows int) *identifier { return &identifier{seen: newCounter(rows)} }

func (i *identifier) close() { i.seen.close() }

// identify derives an id for a row without one, from the first of these that it has:
//
//  1. its link;
//  2. its product, author and time of writing, so that an edit replaces the earlier text;
//  3. its content.
//
// Votes, replies and the order of rows and columns play no part, since they change between exports.
// Rows that are alike in 2 or 3 are numbered, so that two customers who wrote the same stay two.
func (i *identifier) identify(row *Row, c clues) error {
	if row.ID != "" {
		n, err := i.seen.add(i.sum("id", row.ID))
		row.Repeated = n > 1
		return err
	}
	if !field.Blank(c.link) {
		key := i.sum("link", stableLink(c.link))
		n, err := i.seen.add(key)
		row.ID, row.Repeated = hex.EncodeToString(key[:]), n > 1
		return err
	}
	key, byAuthor := i.derive(row, c)
	counted := key
	if byAuthor && c.edited { // States of one review differ in their update time, and share an id.
		counted = i.sum("state", string(key[:]), strconv.FormatInt(row.AsOf.UnixMilli(), 10))
	}
	n, err := i.seen.add(counted)
	row.ID = hex.EncodeToString(key[:]) + "-" + strconv.Itoa(n)
	return err
}

func (i *identifier) derive(row *Row, c clues) (key digest, byAuthor bool) {
	at := row.Time.At
	dated := !c.timeMoves && !at.IsZero()
	exact := dated && row.Time.Precision == schemas.Instant && !at.Equal(at.Truncate(24*time.Hour))
	named := !isAnonymous(c.author)
	c.product, c.author = strings.ToLower(sameWords(cmp.Or(c.product, row.Product))), sameWords(c.author)
	// A spreadsheet drops the seconds when it saves a file again.
	minute := ""
	if dated {
		minute = strconv.FormatInt(at.Unix()/60, 10)
	}
	switch {
	case named && dated && row.Time.Precision != schemas.Month:
		return i.sum("author", c.product, c.author, minute), true
	case exact && (c.author != "" || c.edited): // The author is anonymous, but two rarely write in the same second.
		return i.sum("moment", c.product, c.author, strconv.FormatInt(at.Unix(), 10)), true
	case named:
		minute = "" // "Yesterday" will be a month in the next export.
	}
	rating := ""
	if row.Rating != nil {
		rating = strconv.FormatFloat(*row.Rating, 'f', -1, 64)
	}
	parts := []string{
		"content", row.Source, c.product, c.author, minute, rating, sameWords(row.Title), sameWords(row.Text),
	}
	if c.attributes != nil {
		for _, name := range slices.Sorted(maps.Keys(c.attributes)) {
			parts = append(parts, name, c.attributes[name])
		}
	}
	return i.sum(parts...), false
}

func (i *identifier) sum(parts ...string) digest {
	i.buffer = i.buffer[:0]
	for _, part := range parts {
		i.buffer = append(binary.AppendUvarint(i.buffer, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(i.buffer)
	return digest(sum[:])
}

// sameWords undoes what another system or a spreadsheet does to the spaces and accents of a text.
func sameWords(text string) string {
	text = norm.NFKC.String(text) // It makes odd spaces plain.
	if !slices.ContainsFunc([]string{"  ", "\n", "\r", "\t"}, func(odd string) bool {
		return strings.Contains(text, odd)
	}) {
		return strings.Trim(text, " ")
	}
	same, spaced := make([]byte, 0, len(text)), true
	for _, c := range []byte(text) {
		if c == '\n' || c == '\r' || c == '\t' {
			c = ' '
		}
		if c != ' ' || !spaced {
			same = append(same, c)
		}
		spaced = c == ' '
	}
	return strings.TrimSuffix(string(same), " ")
}

// anonymous are the names that sites give to many customers.
var anonymous = strings.Split("anonymous|anonym|anonyme|anónimo|anonimo|anoniem|anon|unknown|user|a user|a google "+
	"user|google user|"+
	"customer|a customer|amazon customer|kindle customer|amazon kunde|client d'amazon|cliente amazon|cliente de "+
	"amazon|kunde|client|cliente|"+
	"guest|gast|verified buyer|verified customer|verified reviewer|verified user|anonymous user|a tripadvisor "+
	"member|walmart customer|"+
	"flipkart customer|etsy buyer|[deleted]|0", "|")

func isAnonymous(author string) bool {
	return field.Blank(author) || slices.Contains(anonymous, strings.ToLower(author))
}

var tracking = regexp.MustCompile(
	`^(utm_.*|ref|ref_|ie|hl|gl|tag|qid|sr|fbclid|gclid|adjust_creative|languages?|locale)$`)

// stableLink leaves out of a link what differs between visits to the same review.
func stableLink(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return link
	}
	query, err := url.ParseQuery(u.RawQuery)
	if err == nil {
		maps.DeleteFunc(query, func(name string, _ []string) bool { return tracking.MatchString(name) })
		u.RawQuery = query.Encode()
	}
	path, _, _ := strings.Cut(u.Path, "/ref=")
	return strings.TrimPrefix(strings.ToLower(u.Host), "www.") + u.Opaque + strings.TrimSuffix(path, "/") + "?" +
		u.RawQuery + "#" + u.Fragment
}
