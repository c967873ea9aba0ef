package suspects

import (
	"context"
	"fmt"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/record"
	"opine/internal/store"
	"opine/internal/suspects/detect"
)

// findings is what the search has found in one scope.
type findings struct {
	product, source string
	episodes        []episode
}

// episode is one that has been judged. It is kept also without groups, so that it is not read again.
type episode struct {
	from, to    int
	fingerprint uint64
	groups      []group
}

// group has of its reviews only the topics, ids and days.
type group struct {
	id, evidence, reason string
	reviews              []detect.Review
}

// scopeColumns is a row of suspect_scopes, less its version.
type scopeColumns struct {
	Scope   uint64 `ch:"scope"`
	Written uint64 `ch:"written"`
	Product string `ch:"product"`
	Source  string `ch:"source"`

	FirstDays    []int32  `ch:"episodes.first_day"`
	LastDays     []int32  `ch:"episodes.last_day"`
	Fingerprints []uint64 `ch:"episodes.fingerprint"`

	GroupIDs      []string `ch:"groups.id"`
	GroupEpisodes []uint64 `ch:"groups.fingerprint"`
	Evidence      []string `ch:"groups.evidence"`
	Reasons       []string `ch:"groups.reason"`

	MemberGroups []string `ch:"members.group_id"`
	MemberTopics []string `ch:"members.topic"`
	MemberIDs    []string `ch:"members.id"`
	MemberDays   []int32  `ch:"members.day"`
}

func (f *Flagger) readScopes(ctx context.Context, version string, spans []span) (map[uint64]findings, error) {
	var scopes []uint64
	for _, s := range spans {
		scopes = append(scopes, s.scope)
	}
	stored := map[uint64]findings{}
	query := fmt.Sprintf(statement("select_scopes"), store.ColumnsOf[scopeColumns]())
	args := []any{clickhouse.Named("version", version), clickhouse.Named("scopes", scopes)}
	return stored, f.db.Each(ctx, query, args, func(rows driver.Rows) error {
		var c scopeColumns
		err := rows.ScanStruct(&c)
		stored[c.Scope] = c.decode()
		return err
	})
}

func (c scopeColumns) decode() findings {
	members := map[string][]detect.Review{}
	for i, id := range c.MemberGroups {
		members[id] = append(members[id],
			detect.Review{Topic: c.MemberTopics[i], ID: c.MemberIDs[i], Day: int(c.MemberDays[i])})
	}
	found := findings{product: c.Product, source: c.Source}
	for i, fingerprint := range c.Fingerprints {
		e := episode{from: int(c.FirstDays[i]), to: int(c.LastDays[i]), fingerprint: fingerprint}
		for j, id := range c.GroupIDs {
			if c.GroupEpisodes[j] == fingerprint {
				e.groups = append(e.groups, group{id, c.Evidence[j], c.Reasons[j], members[id]})
			}
		}
		found.episodes = append(found.episodes, e)
	}
	return found
}

// writeScope stores a scope's findings. A review that two episodes claim stays with the earlier.
func (f *Flagger) writeScope(ctx context.Context, version string, scope, written uint64, found findings) error {
	var c scopeColumns
	taken := map[record.ReviewKey]bool{}
	for _, e := range found.episodes {
		c.FirstDays, c.LastDays = append(c.FirstDays, int32(e.from)), append(c.LastDays, int32(e.to))
		c.Fingerprints = append(c.Fingerprints, e.fingerprint)
		for _, g := range e.groups {
			isTaken := func(r detect.Review) bool { return taken[record.ReviewKey{Topic: r.Topic, ID: r.ID}] }
			left := slices.DeleteFunc(slices.Clone(g.reviews), isTaken)
			if 2*len(left) <= len(g.reviews) || slices.Contains(c.GroupIDs, g.id) { // It is an earlier group again.
				continue
			}
			c.GroupIDs, c.GroupEpisodes = append(c.GroupIDs, g.id), append(c.GroupEpisodes, e.fingerprint)
			c.Evidence, c.Reasons = append(c.Evidence, g.evidence), append(c.Reasons, g.reason)
			for _, r := range left {
				taken[record.ReviewKey{Topic: r.Topic, ID: r.ID}] = true
				c.MemberGroups, c.MemberDays = append(c.MemberGroups, g.id), append(c.MemberDays, int32(r.Day))
				c.MemberTopics, c.MemberIDs = append(c.MemberTopics, r.Topic), append(c.MemberIDs, r.ID)
			}
		}
	}
	return f.db.Insert(ctx, fmt.Sprintf(statement("insert_scope"), store.ColumnsOf[scopeColumns]()), [][]any{{
		version, scope, written, found.product, found.source, c.FirstDays, c.LastDays, c.Fingerprints,
		c.GroupIDs, c.GroupEpisodes, c.Evidence, c.Reasons, c.MemberGroups, c.MemberTopics, c.MemberIDs, c.MemberDays,
	}})
}
