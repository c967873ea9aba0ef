// Package detect finds groups of suspect reviews among those that one product has on one site.
//
// It works in steps, so that new reviews cost little. [WritingOf] reduces a text to hashes, and a [Summary] a day's
// reviews to counts. [Episodes] finds in those counts the stretches that deserve a look. [Episode.Groups] takes the
// reviews of one stretch, and says which are suspect and why.
package detect

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
)

// Review is what the search needs of one review.
type Review struct {
	Topic, ID string
	// Day counts from 1970. A review that is dated by its month was written between Day and LastDay.
	Day, LastDay int
	// Stars is 0 for an unrated review.
	Stars float64
	Writing
	// Read is set if the model read the review. Complains is set if it found a complaint, and Specific if that
	// tells what went wrong, as "cannot log in" does and "worst app" does not.
	Read, Complains, Specific bool
}

// tone sorts reviews into those that a campaign for a product would write, those against it, and the rest.
type tone int

const (
	top tone = iota
	middling
	low
)

func (t tone) opposite() tone { return low - t }

// stars returns the rating as a whole number from 1 to 5, or 0.
func (r Review) stars() int {
	if r.Stars == 0 {
		return 0
	}
	return min(max(int(math.Round(r.Stars)), 1), 5)
}

func (r Review) tone() tone {
	switch stars := r.stars(); {
	case stars == 5, stars == 0 && !r.Complains:
		return top
	case stars <= 2:
		return low
	}
	return middling
}

// Tones counts reviews: the top-rated, the middling and the low-rated.
type Tones [3]int

func (t Tones) all() int { return t[top] + t[middling] + t[low] }

func (t Tones) plus(other Tones) Tones {
	return Tones{t[0] + other[0], t[1] + other[1], t[2] + other[2]}
}

func (t Tones) minus(other Tones) Tones {
	return Tones{t[0] - other[0], t[1] - other[1], t[2] - other[2]}
}

// Day is what is kept of one day's reviews. It holds no words.
type Day struct {
	Day, LastDay int
	// Reviews counts all, and Rated those with a rating.
	Reviews, Rated Tones
	// Read and Specific count the reviews of one or two stars that are so.
	Read, Specific int
	// Traits has the most common traits, and Unlisted is the most reviews that any other wording has.
	Traits   []TraitCount
	Unlisted int
	// Checksum changes with anything that the search reads of the day's reviews.
	Checksum uint64
}

// TraitCount says how many of a day's reviews have a trait.
type TraitCount struct {
	Trait   Trait
	Reviews Tones
}

// traitsKept is how many traits of each family a day keeps, so that a busy day takes no more room than a quiet one.
const traitsKept = 128

// Summary adds up the reviews of one day.
type Summary struct {
	day    Day
	traits map[Trait]Tones
}

// Add counts a review.
func (s *Summary) Add(r Review) {
	if s.traits == nil {
		s.traits, s.day.LastDay = map[Trait]Tones{}, r.Day
	}
	d, tone := &s.day, r.tone()
	d.Day, d.LastDay = r.Day, max(d.LastDay, r.LastDay)
	d.Reviews[tone]++
	if r.Stars > 0 {
		d.Rated[tone]++
	}
	if r.Stars > 0 && tone == low && r.Read {
		d.Read++
		if r.Specific {
			d.Specific++
		}
	}
	hash := fnv.New64a()
	fmt.Fprintln(hash, r.Topic, r.ID, r.Stars, r.Read, r.Complains, r.Specific, r.Writing)
	d.Checksum += hash.Sum64()
	for _, trait := range r.Traits {
		counts := s.traits[trait]
		counts[tone]++
		s.traits[trait] = counts
	}
}

// Day returns the counts. They do not depend on the order in which reviews were added.
func (s *Summary) Day() Day {
	all := make([]TraitCount, 0, len(s.traits))
	for trait, reviews := range s.traits {
		all = append(all, TraitCount{trait, reviews})
	}
	slices.SortFunc(all, func(a, b TraitCount) int {
		return cmp.Or(b.Reviews.all()-a.Reviews.all(), cmp.Compare(a.Trait, b.Trait))
	})
	d, kept := s.day, map[family]int{}
	for _, count := range all {
		family := count.Trait.kind().family()
		if kept[family]++; kept[family] <= traitsKept {
			d.Traits = append(d.Traits, count)
		} else if family == wording {
			d.Unlisted = max(d.Unlisted, count.Reviews.all())
		}
	}
	slices.SortFunc(d.Traits, func(a, b TraitCount) int { return cmp.Compare(a.Trait, b.Trait) })
	return d
}
