package text

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// So many reviews, and such a percentage of all, are worth a change of model.
const leastUnread, leastUnreadPercent = 3, 5

// Unread counts the reviews that a model turns away, to tell a user when the multilingual one would read many.
type Unread struct {
	reviews uint64
	// byLanguage has only the languages that the multilingual model reads.
	byLanguage map[string]uint64
}

// Add counts some reviews in one language, of which the model turns so many away.
func (u *Unread) Add(language string, reviews, turnedAway uint64) {
	u.reviews += reviews
	if turnedAway > 0 && ReadByMultilingual(language) {
		if u.byLanguage == nil {
			u.byLanguage = map[string]uint64{}
		}
		u.byLanguage[language] += turnedAway
	}
}

// Without leaves out the languages that a model reads after all.
func (u Unread) Without(tags []string) Unread {
	u.byLanguage = maps.Clone(u.byLanguage)
	for _, tag := range tags {
		language, _, _ := strings.Cut(strings.ToLower(tag), "-")
		delete(u.byLanguage, language)
	}
	return u
}

// Sentence says how many are unread, and in which languages. It is empty unless they are many.
func (u Unread) Sentence() string {
	var unread uint64
	var names []string
	for _, language := range slices.SortedFunc(maps.Keys(u.byLanguage), func(a, b string) int {
		return cmp.Or(cmp.Compare(u.byLanguage[b], u.byLanguage[a]), cmp.Compare(a, b))
	}) {
		unread, names = unread+u.byLanguage[language], append(names, languageNames[placeOf(language)])
	}
	if unread < leastUnread || 100*unread < leastUnreadPercent*u.reviews {
		return ""
	}
	listed := names[len(names)-1]
	if len(names) > 1 {
		listed = strings.Join(names[:len(names)-1], ", ") + " or " + listed
	}
	return fmt.Sprintf("%d%% of the reviews are in %s, which only the multilingual model reads.",
		100*unread/u.reviews, listed)
}

var languageNames = [len(lexiconLanguages)]string{
	"English", "German", "Spanish", "French", "Italian", "Dutch", "Portuguese",
}
