package problems

import (
	"context"
	"fmt"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/aggregate"
	"opine/internal/problems/grouping"
	"opine/internal/store"
)

// piece is one call's work on a version's groups.
type piece struct {
	*stored
	embedder *Embedder
	of       store.Version
}

// finding is one that belongs in a group.
type finding struct {
	grouping.Point
	key uint32
	// group is 0 until it has one.
	group uint64
}

// findingsOf returns a review's complaints and requests. Those that are repeated word for word come once.
func findingsOf(row aggregate.Row) (findings []finding) {
	review := grouping.Review{
		Topic: row.Topic, ID: row.ID, Product: row.Product, Text: []rune(row.Text), Language: row.Language,
	}
	seen := map[uint32]bool{}
	for i, f := range row.Findings() {
		if point, grouped := grouping.NewPoint(review, f); grouped && !seen[row.Keys[i]] {
			if row.Excluded {
				point.Words = "" // It names nothing.
			}
			findings, seen[row.Keys[i]] = append(findings, finding{point, row.Keys[i], row.Groups[i]}), true
		}
	}
	return findings
}

// group gives a group to each finding of some reviews that has none. So a review that comes twice changes nothing.
// Groups are stored before the findings that name them.
func (p piece) group(ctx context.Context, changed aggregate.Changed) error {
	rows, err := changed.Rows(ctx, p.db)
	if err != nil {
		return err
	}
	byReview := map[[2]string][]finding{}
	for _, review := range changed.Reviews {
		byReview[[2]string{review.Topic, review.ID}] = nil
	}
	var waiting []*finding
	var incomplete []aggregate.Row
	for _, row := range rows {
		findings, before := findingsOf(row), len(waiting)
		for i := range findings {
			if p.needsGroup(findings[i], changed.History) {
				waiting = append(waiting, &findings[i])
			}
		}
		if byReview[[2]string{row.Topic, row.ID}] = findings; len(waiting) > before {
			incomplete = append(incomplete, row)
		}
	}
	p.dropLabels(byReview)
	if err := p.relabel(ctx); err != nil {
		return fmt.Errorf("name groups anew: %w", err)
	}
	points, err := p.embed(ctx, waiting)
	if err != nil {
		return err
	}
	for i, g := range p.Add(points) {
		waiting[i].group = g.ID
	}
	if err := p.save(ctx); err != nil {
		return err
	}
	reviews := make([]aggregate.Groups, len(incomplete))
	for i, row := range incomplete {
		reviews[i].Topic, reviews[i].ID = row.Topic, row.ID
		for _, f := range byReview[[2]string{row.Topic, row.ID}] {
			reviews[i].Keys, reviews[i].Groups = append(reviews[i].Keys, f.key), append(reviews[i].Groups, f.group)
		}
	}
	return aggregate.SetGroups(ctx, p.db, p.of, reviews)
}

// needsGroup reports whether a finding has none, or has come back to one that lost its name or was retired while the
// review was deleted or excluded. In history, a retired group is nearly always one that only made room for others.
func (p piece) needsGroup(f finding, inHistory bool) bool {
	g, inUse := p.Groups[f.group]
	return f.group == 0 || f.Words != "" && (inUse && g.Label.Words == "" || !inUse && !inHistory)
}

// embed returns the findings' points with their vectors.
func (p piece) embed(ctx context.Context, findings []*finding) ([]grouping.Point, error) {
	var wordings []string
	places := map[string]int{}
	for _, f := range findings {
		if _, known := places[f.Wording]; !known {
			places[f.Wording], wordings = len(wordings), append(wordings, f.Wording)
		}
	}
	vectors, err := p.embedder.Vectors(ctx, p.of, wordings...)
	if err != nil {
		return nil, err
	}
	points := make([]grouping.Point, len(findings))
	for i, f := range findings {
		points[i] = f.Point
		points[i].Vector = vectors[places[f.Wording]]
	}
	return points, nil
}

// dropLabels takes away the labels whose reviews have changed, and no longer say those words.
func (p piece) dropLabels(changed map[[2]string][]finding) {
	for _, g := range p.Groups {
		findings, isChanged := changed[[2]string{g.Label.Topic, g.Label.ReviewID}]
		if isChanged && !slices.ContainsFunc(findings, func(f finding) bool { return f.Words == g.Label.Words }) {
			p.SetLabel(g, grouping.Label{})
			if g.Size == 1 &&
				!slices.ContainsFunc(findings, func(f finding) bool { return f.group == g.ID && f.Words != "" }) {
				p.Retire(g) // It has no other finding, so the search of all history for one is spared.
			} else {
				p.unlabelled = append(p.unlabelled, g)
			}
		}
	}
}

// relabel offers the groups that have lost their labels the words of their other findings.
func (p piece) relabel(ctx context.Context) error {
	if len(p.unlabelled) == 0 {
		return nil
	}
	members, err := p.members(ctx, p.unlabelled)
	if err != nil {
		return err
	}
	points, err := p.embed(ctx, members)
	for i, point := range points {
		p.Offer(p.Groups[members[i].group], point.Label, 1)
	}
	for _, g := range p.unlabelled {
		if g.Size == 1 && g.Label.Words == "" { // Its vector is that of one customer's words, and goes with them.
			p.Retire(g)
		}
	}
	p.unlabelled = nil
	return err
}

// members returns a few findings of each of some groups.
func (p piece) members(ctx context.Context, groups []*grouping.Group) (members []*finding, _ error) {
	var ids, reviews [][]any
	wanted := map[uint64]bool{}
	for _, g := range groups {
		ids, wanted[g.ID] = append(ids, []any{g.ID}), true
	}
	args := []any{clickhouse.Named("version", p.version)}
	withIDs, err := store.WithTable(ctx, "unlabelled", ids, "group_id UInt64")
	if err != nil {
		return nil, err
	}
	if err := p.db.Each(withIDs, query("select_members"), args, func(rows driver.Rows) error {
		var topic, id string
		err := rows.Scan(&topic, &id)
		reviews = append(reviews, []any{topic, id})
		return err
	}); err != nil || len(reviews) == 0 {
		return nil, err
	}
	withReviews, err := store.WithTable(ctx, "members", reviews, "topic String", "id String")
	if err != nil {
		return nil, err
	}
	statement := fmt.Sprintf(query("select_rows"), store.ColumnsOf[aggregate.Row]())
	err = p.db.Each(withReviews, statement, args, func(rows driver.Rows) error {
		var row aggregate.Row
		if err := rows.ScanStruct(&row); err != nil {
			return err
		}
		for _, f := range findingsOf(row) {
			if wanted[f.group] {
				members = append(members, &f)
			}
		}
		return nil
	})
	return members, err
}
