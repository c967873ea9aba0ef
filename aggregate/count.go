package aggregate

import (
	"opine/internal/record"
	"opine/schemas"
)

// Count returns one count for each aspect name and sentiment in a result, in order of first mention.
// Since each appears once, a roll-up gets its number of reviews by counting them.
func Count(result schemas.Result) []record.Count {
	var counts []record.Count
	places := map[record.Count]int{}
	for _, sentence := range result.Sentences {
		for _, t := range sentence.Triplets {
			key := record.Count{Aspect: t.Aspect.Name, Sentiment: t.Sentiment}
			place, seen := places[key]
			if !seen {
				place, places[key] = len(counts), len(counts)
				counts = append(counts, key)
			}
			counts[place].Mentions++
		}
	}
	return counts
}
