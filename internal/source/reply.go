package source

import (
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"opine/internal/source/field"
	"opine/schemas"
)

const maxLinkBytes = 4 << 10

// otherNames gives the names, as plainName spells them, that other systems have for a field. The first is the best.
var otherNames = map[string][]string{
	"replied": strings.Fields(`reply replycontent replytext replybody hasreply isreplied answered isanswered
		developerresponse developerreply developerreplytext ownerresponse owneranswer ownerreply companyreply
		businessreply businessresponse managementresponse sellerreply merchantreply reviewreply
		companyresponse responsefromownertext replymessage`),
	"replied_at": strings.Fields(`repliedat replydate replytime replyat replycreatedat respondedat responsedate
		answeredat developerreplydate developerresponsedate ownerresponsedate responsefromownerdate
		replytimestamp`),
	"helpful_votes": strings.Fields(`helpfulvotes helpfulvote helpfulcount helpful thumbsupcount thumbsup useful
		upvotes votecount votesup likescount likecount`),
	"link": {"permalink", "reviewurl", "reviewlink"},
}

// fieldByAnyName is [event.field], which also knows the otherNames of a field that is not mapped.
// Such a name may mean something else, so intended is false for it, and an odd value is then no fault.
func (e *event) fieldByAnyName(name string) (value any, at path, found, intended bool) {
	value, at, found = e.field(name)
	if _, mapped := e.mapping.paths(name); mapped || found {
		return value, at, found, mapped || !e.mapping.foreign()
	}
	texts, _ := e.mapping.paths("text")
	beside := texts[0].steps[:max(0, len(texts[0].steps)-1)]
	tree, _ := find(e.scopes[0], beside)
	object, _ := tree.(map[string]any)
	best := len(otherNames[name])
	for key := range object {
		if rank := slices.Index(otherNames[name][:best], plainName(key)); rank >= 0 {
			steps := slices.Concat(beside, []string{key})
			best, value, at, found = rank, object[key], path{spelt: strings.Join(steps, "."), steps: steps}, true
		}
	}
	return value, at, found, false
}

// readReply reads whether and when the business answered. Of the answer's text, it notes only that there is one.
func (e *event) readReply(r *schemas.Review) error {
	answer, answerAt, hasAnswer, _ := e.fieldByAnyName("replied")
	when, at, hasTime, intended := e.fieldByAnyName("replied_at")
	// In opine's own contracts, nulls are defaults and say nothing.
	if !e.mapping.foreign() && answerAt.unmapped && hasAnswer && answer == nil && when == nil {
		return nil
	}
	// A mapped path that leads nowhere is an answer that is not there yet.
	if !hasAnswer && !hasTime && len(e.mapping.fields["replied"])+len(e.mapping.fields["replied_at"]) == 0 {
		return nil
	}
	r.Replied = new(saysYes(answer) || saysYes(when) || e.replyIsUnchanged())
	if !saysYes(when) {
		return nil
	}
	replied, err := e.date(when, at, e.mapping.dateOrder)
	if err == nil && replied.Precision != schemas.Undated {
		r.RepliedAt = replied
		// As in readTime, other systems store a day as its midnight.
		own := at.unmapped && !e.mapping.foreign()
		if !own && replied.Precision == schemas.Instant && replied.At.Equal(replied.At.Truncate(24*time.Hour)) {
			r.RepliedAt.Precision = schemas.Day
		}
	}
	if !intended {
		return nil
	}
	return err
}

// replyIsUnchanged reports whether a change event leaves out a column that holds the reply. Only a long value is
// left out, so there is one.
func (e *event) replyIsUnchanged() bool {
	return e.mapping.Stateful() && slices.ContainsFunc(
		slices.Concat(e.mapping.fields["replied"], e.mapping.fields["replied_at"]), func(p path) bool {
			column, _ := find(e.scopes[0], p.steps[:min(1, len(p.steps))])
			return e.mapping.isPlaceholder(column)
		})
}

func saysYes(value any) bool {
	if spelt, single := scalar(value); single {
		return !isUnset(value) && !field.Blank(spelt) && !strings.EqualFold(strings.TrimSpace(spelt), "no")
	}
	object, isObject := value.(map[string]any)
	return !isUnset(value) && (!isObject || len(object) > 0)
}

func (e *event) readVotes(r *schemas.Review) error {
	value, at, _, intended := e.fieldByAnyName("helpful_votes")
	if pair, listed := value.([]any); listed && len(pair) == 2 { // Amazon's: helpful, and out of how many.
		value = pair[0]
	}
	spelt, single := scalar(value)
	if single && field.Blank(spelt) {
		return nil
	}
	votes, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSpace(spelt), ",", ""), 64)
	switch {
	case err == nil && votes >= 0 && votes <= math.MaxInt32 && votes == math.Trunc(votes):
		r.HelpfulVotes = int(votes)
	case intended:
		return fmt.Errorf("%q: votes must be a whole number", at.spelt)
	}
	return nil
}

// readLink passes over one that is no web address, since a path such as /r/41 still serves to derive an id.
func (e *event) readLink(r *schemas.Review) {
	value, _, _, _ := e.fieldByAnyName("link")
	spelt, _ := value.(string)
	r.Link = WebLink(spelt)
}

// WebLink returns an http or https address without the spaces around it, and "" for anything else.
// A link is a user's text, and a page must never offer one such as javascript:.
func WebLink(spelt string) string {
	spelt = strings.TrimSpace(spelt)
	if spelt == "" || len(spelt) > maxLinkBytes || !utf8.ValidString(spelt) {
		return ""
	}
	address, err := url.Parse(spelt)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" ||
		address.User != nil {
		return ""
	}
	return spelt
}
