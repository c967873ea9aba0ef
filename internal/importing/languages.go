package importing

import (
	"context"
	"errors"
	"sync"

	"opine/internal/store"
	"opine/internal/text"
	"opine/internal/versions"
	"opine/schemas"
)

// The language of a file's first reviews is checked, and then that of one in so many, which keeps sending quick.
const allChecked, thenOneIn = 1000, 50

var english = sync.OnceValue(func() text.Languages {
	l, _ := text.NewLanguages([]string{"en"}) // That is a tag.
	return l
})

// checkLanguage takes the latest accepted review.
func (f *Files) checkLanguage(r schemas.Review) {
	var standsFor, turnedAway uint64 = 1, 0
	if n := f.accepted - f.deletes; n > allChecked && n%thenOneIn != 0 {
		return
	} else if n > allChecked {
		standsFor = thenOneIn
	}
	split := text.Read(r.Title, r.Text, english())
	if split.Unsupported {
		turnedAway = standsFor
	}
	f.unread.Add(split.Language, standsFor, turnedAway)
}

// UnreadBy returns a sentence if a model of some languages would turn away many of the rows so far, and the
// multilingual one would not. Otherwise it returns "".
func (f *Files) UnreadBy(languages []string) string {
	if len(languages) == 0 { // Such a model scores everything.
		return ""
	}
	return f.unread.Without(languages).Sentence()
}

// Advice tells a user how to have more reviews read.
type Advice struct {
	Why     string `json:"why"`
	Command string `json:"command"`
}

// LanguageAdvice is UnreadBy for the model of a database, which is nil if it is not known. It returns nil for none.
func (f *Files) LanguageAdvice(ctx context.Context, db *store.DB) *Advice {
	advice := &Advice{Why: f.UnreadBy([]string{"en"}), Command: versions.ReplayMultilingual}
	if advice.Why == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, reportTimeout)
	defer cancel()
	languages, err := []string(nil), errors.New("there is no database to ask")
	if db != nil {
		languages, err = versions.ActiveLanguages(ctx, db)
	}
	switch {
	case errors.Is(err, store.ErrNoVersion), store.IsMissing(err):
		advice.Command = "opine run --model multilingual"
	case err != nil:
		advice.Why += " If the workers use it already, there is nothing to do."
	default:
		if advice.Why = f.UnreadBy(languages); advice.Why == "" {
			return nil
		}
	}
	return advice
}
