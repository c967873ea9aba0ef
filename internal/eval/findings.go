package eval

import (
	"cmp"
	"slices"

	"opine/schemas"
)

// FindingScores says how many of the labelled complaints, praise and requests were found. A finding
// is right if its phrase overlaps that of a label in its group, whatever its aspect and category.
// train/opine_train/finding_scores.py is the twin.
type FindingScores struct {
	Complaints Match `json:"complaints"`
	// CloseComplaints also asks that the two phrases share over half of their joint length.
	CloseComplaints Match `json:"close_complaints"`
	// Categories compares the set of categories that each review complains about.
	Categories  Match       `json:"categories"`
	Praise      Match       `json:"praise"`
	Requests    Match       `json:"requests"`
	Calibration Calibration `json:"calibration"`
}

// Headline returns the one measure to compare two models by, and what it counts:
// "complaints" where the labels have kinds, and otherwise "triplets".
func (s Scores) Headline() (measure Match, of string) {
	if s.Findings != nil {
		return s.Findings.Complaints, "complaints"
	}
	return s.Match, "triplets"
}

// group is what a finding and its label must have in common.
type group int

const (
	complaint group = iota
	praise
	request
	lukewarm
)

func groupOf(f schemas.Finding) group {
	switch {
	case f.Sentiment == schemas.Negative:
		return complaint
	case f.Sentiment == schemas.Positive:
		return praise
	case f.Kind == schemas.Request:
		return request
	}
	return lukewarm
}

// haveKinds tells labels of findings from labels of opinions alone, such as the papers'.
// The latter leave facts and requests out, so they cannot say whether those were found.
func haveKinds(labelled []schemas.Result) bool {
	return slices.ContainsFunc(labelled, func(review schemas.Result) bool {
		return slices.ContainsFunc(findings(review), func(f schemas.Finding) bool { return f.Kind != "" })
	})
}

// CompareFindings returns the scores of results, each of which answers the labelled review at its index.
func CompareFindings(labelled, results []schemas.Result) (s FindingScores) {
	s.add(labelled, results)
	return s
}

// add counts one file's results, each of which answers the labelled review at its index.
func (s *FindingScores) add(labelled, results []schemas.Result) {
	// A sheet has a labelled review for each sentence, and those of one review share its id.
	wantByID, gotByID := map[string][]schemas.Finding{}, map[string][]schemas.Finding{}
	for i, gold := range labelled {
		want, got := findings(gold), findingsInLabelledSentences(gold, results[i])
		s.addPhrases(want, got)
		wantByID[gold.ID] = append(wantByID[gold.ID], want...)
		gotByID[gold.ID] = append(gotByID[gold.ID], got...)
	}
	for id, want := range wantByID {
		// Labels that leave a complaint's category open cannot say which are wrong.
		if wanted := complainedAbout(want); !wanted[""] {
			addSets(&s.Categories, wanted, complainedAbout(gotByID[id]))
		}
	}
	s.Calibration.finish()
}

func (s *FindingScores) addPhrases(want, got []schemas.Finding) {
	measures := map[group]*Match{complaint: &s.Complaints, praise: &s.Praise, request: &s.Requests, lukewarm: {}}
	for _, f := range want {
		measures[groupOf(f)].add(1, 0, 0)
		if groupOf(f) == complaint {
			s.CloseComplaints.add(1, 0, 0)
		}
	}
	labelOf := pairUp(want, got)
	for i, f := range got {
		label, right := labelOf[i]
		measures[groupOf(f)].addFound(right)
		s.Calibration.add(f.Confidence, right)
		if groupOf(f) == complaint {
			s.CloseComplaints.addFound(right && sharedLength(want[label].Phrase, f.Phrase) > 0.5)
		}
	}
}

// pairUp pairs the findings of one group whose phrases overlap, one to one and closest first.
// It maps an index of got to one of want.
func pairUp(want, got []schemas.Finding) map[int]int {
	type candidate struct {
		label, found int
		share        float64
	}
	var candidates []candidate
	for i, w := range want {
		for j, g := range got {
			if share := sharedLength(w.Phrase, g.Phrase); share > 0 && groupOf(w) == groupOf(g) {
				candidates = append(candidates, candidate{i, j, share})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.share, a.share) })
	labelOf, used := map[int]int{}, map[int]bool{}
	for _, c := range candidates {
		if _, paired := labelOf[c.found]; !paired && !used[c.label] {
			labelOf[c.found], used[c.label] = c.label, true
		}
	}
	return labelOf
}

// Unpaired returns the findings of either list that the other lacks, wherever exactly their phrases end.
func Unpaired(a, b []schemas.Finding) []schemas.Finding {
	missed, extra := leftOver(a, b, func(_, _ schemas.Finding) bool { return true })
	return append(extra, missed...)
}

// leftOver pairs the findings up, and returns those of each side that have no partner or one that does not agree.
func leftOver(
	want, got []schemas.Finding, agree func(label, found schemas.Finding) bool,
) (missed, extra []schemas.Finding) {
	labelOf, found := pairUp(want, got), map[int]bool{}
	for i, f := range got {
		if label, paired := labelOf[i]; paired && agree(want[label], f) {
			found[label] = true
		} else {
			extra = append(extra, f)
		}
	}
	for i, f := range want {
		if !found[i] {
			missed = append(missed, f)
		}
	}
	return missed, extra
}

// sharedLength returns the share of their joint length that two spans have in common.
func sharedLength(a, b schemas.Span) float64 {
	common := max(0, min(a.End, b.End)-max(a.Start, b.Start))
	return float64(common) / float64(max(a.End, b.End)-min(a.Start, b.Start))
}

// complainedAbout leaves out the categories that say how a customer ended up feeling, and not what to fix.
func complainedAbout(all []schemas.Finding) map[string]bool {
	categories := map[string]bool{}
	for _, f := range all {
		if groupOf(f) == complaint && !slices.Contains([]string{"overall", "loyalty", "other"}, f.Category) {
			categories[f.Category] = true
		}
	}
	return categories
}

func findings(result schemas.Result) (all []schemas.Finding) {
	for _, sentence := range result.Sentences {
		all = append(all, sentence.Findings()...)
	}
	return all
}

// findingsInLabelledSentences drops what was found in text that the labels do not cover.
func findingsInLabelledSentences(gold, result schemas.Result) []schemas.Finding {
	return slices.DeleteFunc(findings(result), func(f schemas.Finding) bool {
		return !slices.ContainsFunc(gold.Sentences, key(f).in)
	})
}
