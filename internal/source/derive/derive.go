// Package derive makes ids for reviews that have none, alike for files and topics.
//
// Databases hold reviews under these ids, so the same review must always give the same hash.
package derive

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

// Clues are what tells a review from others, besides what its message holds.
type Clues struct {
	// Product stands in for the review's own, as a code does for a name that may change.
	Product, Author string
	// TimeMoves is set where another export may give the review another time.
	TimeMoves bool
	// Edited is set where a file has update times, and so may hold several states of one review.
	Edited bool
	// Unnumbered is set where reviews with one hash cannot be counted, as in a topic.
	Unnumbered bool
	Attributes map[string]string
}

// Digest stands for an id, or for what one is derived from.
type Digest [12]byte

func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// ID returns the id of the nth review with the digest.
func (d Digest) ID(n int) string { return d.String() + "-" + strconv.Itoa(n) }

// Hasher makes digests. The zero value is ready.
type Hasher struct{ buffer []byte }

// Review returns the hash of a review's product, author and time of writing, so that an edit replaces the earlier
// text. Where those do not tell it from others, it returns the hash of its content.
//
// Votes, replies and the order of fields play no part, since they change between exports.
func (h *Hasher) Review(row *schemas.Review, c Clues) (key Digest, byAuthor bool) {
	at := row.Time.At
	dated := !c.TimeMoves && !at.IsZero()
	exact := dated && row.Time.Precision == schemas.Instant && !at.Equal(at.Truncate(24*time.Hour))
	named := !IsAnonymous(c.Author)
	c.Product, c.Author = strings.ToLower(SameWords(cmp.Or(c.Product, row.Product))), SameWords(c.Author)
	// A spreadsheet drops the seconds when it saves a file again.
	minute := ""
	if dated {
		minute = strconv.FormatInt(at.Unix()/60, 10)
	}
	switch {
	case named && dated && row.Time.Precision != schemas.Month:
		return h.Sum("author", c.Product, c.Author, minute), true
	// The author is anonymous, but two rarely write in the same second.
	case exact && (c.Author != "" || c.Edited) && !c.Unnumbered:
		return h.Sum("moment", c.Product, c.Author, strconv.FormatInt(at.Unix(), 10)), true
	case named:
		minute = "" // "Yesterday" will be a month in the next export.
	}
	rating := ""
	if row.Rating != nil {
		rating = strconv.FormatFloat(*row.Rating, 'f', -1, 64)
	}
	parts := []string{
		"content", row.Source, c.Product, c.Author, minute, rating, SameWords(row.Title), SameWords(row.Text),
	}
	if c.Attributes != nil {
		for _, name := range slices.Sorted(maps.Keys(c.Attributes)) {
			parts = append(parts, name, c.Attributes[name])
		}
	}
	return h.Sum(parts...), false
}

// Sum returns the hash of some parts.
func (h *Hasher) Sum(parts ...string) Digest {
	h.buffer = h.buffer[:0]
	for _, part := range parts {
		h.buffer = append(binary.AppendUvarint(h.buffer, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(h.buffer)
	return Digest(sum[:])
}

// SameWords undoes what another system or a spreadsheet does to the spaces and accents of a text.
func SameWords(text string) string {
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

// AuthorNames are what exports call the author, best first, in lower case and without punctuation.
const AuthorNames = `reviewerid userid authorid customerid consumerid consumeruserid useruserid authorsteamid profileid
	username userusername authorusername reviewername authorname author reviewer user nickname
	reviewernickname usernickname displayname userdisplayname reviewerdisplayname consumerdisplayname
	authordisplayname authorattributiondisplayname consumername customername customer profilename guestname
	guest authortitle reviewedby email emailaddress revieweremail useremail customeremail autor auteur
	autore kunde benutzer client cliente usuario name nom nombre nome naam`

// anonymous are the names that sites give to many customers.
var anonymous = strings.Split("anonymous|anonym|anonyme|anónimo|anonimo|anoniem|anon|unknown|user|a user|a google "+
	"user|google user|"+
	"customer|a customer|amazon customer|kindle customer|amazon kunde|client d'amazon|cliente amazon|cliente de "+
	"amazon|kunde|client|cliente|"+
	"guest|gast|verified buyer|verified customer|verified reviewer|verified user|anonymous user|a tripadvisor "+
	"member|walmart customer|"+
	"flipkart customer|etsy buyer|[deleted]|0", "|")

// IsAnonymous reports whether a name is none, or one that many customers share.
func IsAnonymous(author string) bool {
	return field.Blank(author) || slices.Contains(anonymous, strings.ToLower(author))
}

var tracking = regexp.MustCompile(
	`^(utm_.*|ref|ref_|ie|hl|gl|tag|qid|sr|fbclid|gclid|adjust_creative|languages?|locale)$`)

// StableLink leaves out of a link what differs between visits to the same review.
func StableLink(link string) string {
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
