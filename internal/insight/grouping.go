package insight

import (
	"context"
	"fmt"
	"slices"

	"opine/internal/insight/catalogue"
)

// Grouping says what figures are grouped by, and so what their subjects are.
type Grouping string

// The groupings. ByOverall groups the findings that name no aspect, by their phrases. A problem's subject is
// its name, for which a question may also give its id.
const (
	ByAspect   Grouping = "aspect"
	ByCategory Grouping = "category"
	ByProblem  Grouping = "problem"
	ByTheme    Grouping = "theme"
	ByOverall  Grouping = "overall"
)

func (g Grouping) check() error {
	if !slices.Contains([]Grouping{ByAspect, ByCategory, ByProblem, ByTheme, ByOverall}, g) {
		return badQuestion("subjects are by aspect, category, problem, theme or overall, not by %q", g)
	}
	return nil
}

// withProblems binds the problem of each group of findings, as users have named and merged them.
func (q query) withProblems(ctx context.Context) (_ query, err error) {
	q.problems, err = catalogue.Load(ctx, q.db, q.state.Version)
	return q.counting(q.problems.Problems...), err
}

// counting makes some problems the only subjects of a question by problem.
func (q query) counting(problems ...*catalogue.Problem) query {
	groups, codes, names := []uint64{}, []uint64{}, []string{}
	for _, p := range problems {
		groups, names = append(groups, p.Groups...), append(names, slices.Repeat([]string{p.Name}, len(p.Groups))...)
		codes = append(
			codes,
			slices.Repeat([]uint64{subjectKey(ByProblem, p.Name) + sentimentBits(p)}, len(p.Groups))...)
	}
	return q.with("groups", groups).with("group_codes", codes).with("group_problems", names)
}

// about binds a subject, which may be given as [Titles.Of] takes it.
func (q query) about(subject string) query {
	name := q.title(subject).Name
	return q.with("subject", name).with("subject_key", subjectKey(q.By, name))
}

// leavingOut makes lists skip some subjects.
func (q query) leavingOut(names []string) query {
	return q.with("left_out", names).with("left_out_keys", q.keysOf(names))
}

// withoutHidden makes lists skip the aspects or problems that the user has hidden.
func (q query) withoutHidden() query {
	hidden := []string{}
	switch q.By {
	case ByAspect:
		hidden = q.state.set.Hidden
	case ByProblem:
		for _, p := range q.problems.Problems {
			if p.Hidden {
				hidden = append(hidden, p.Name)
			}
		}
	}
	return q.leavingOut(hidden)
}

// onlyProblemsOf makes lists skip the problems that are hidden or of another category.
func (q query) onlyProblemsOf(category string) query {
	others := []string{}
	for _, p := range q.problems.Problems {
		if p.Hidden || p.Category != category {
			others = append(others, p.Name)
		}
	}
	return q.leavingOut(others)
}

// List returns the arrays of review_figures that hold the mentions of the query's subjects.
func (q query) List() string {
	switch {
	case q.AddsProblems():
		return "mentioned"
	case q.By == ByTheme:
		return "themed"
	}
	return "findings"
}

// SubjectColumn returns the SQL for the subject of each element of the List.
func (q query) SubjectColumn() string {
	switch q.By {
	case ByProblem:
		return "arrayMap(g -> transform(g, CAST(@groups, 'Array(UInt64)'), CAST(@group_problems, 'Array(String)'), ''), " +
			"findings.group)"
	case ByOverall:
		return "findings.lower_phrase"
	default:
		return q.List() + "." + string(q.By)
	}
}

// RankColumn returns the SQL for the rank of each element of the List, which is 0 unless it has a subject.
// The view ranked_rows says what the other ranks mean. Problems have only 0 and 1.
func (q query) RankColumn() string {
	if q.By == ByProblem {
		return fmt.Sprintf("arrayMap(name -> name != '', %s)", q.SubjectColumn())
	}
	return fmt.Sprintf("%s.%s_rank", q.List(), q.By)
}

// Mentions returns the SQL for an array of the List, less the elements that are no mention of a subject and
// those that the filter's confidence leaves out.
func (q query) Mentions(column string) string { return q.kept(q.List(), column, q.RankColumn()) }

// Confident returns the SQL for an array of findings, less those that the filter's confidence leaves out.
// If a column of ranks is named, those of rank 0 are left out too.
func (q query) Confident(column, ranks string) string { return q.kept("findings", column, ranks) }

func (q query) kept(list, column, ranks string) string {
	switch {
	case q.Confidence == 0 && ranks == "":
		return column
	case q.Confidence == 0:
		return fmt.Sprintf("arrayFilter((x, r) -> r > 0, %s, %s)", column, ranks)
	case ranks == "":
		return fmt.Sprintf("arrayFilter((x, c) -> c >= @confidence, %s, %s.confidence)", column, list)
	}
	return fmt.Sprintf(
		"arrayFilter((x, r, c) -> r > 0 AND c >= @confidence, %s, %s, %s.confidence)",
		column,
		ranks,
		list,
	)
}
