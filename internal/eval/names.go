package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"opine/internal/manual"
	"opine/schemas"
)

// readNames returns a certain finding with the sentiment, kind and category that a label spells.
// The kind and the category may be left out, and so may the sentiment of a request.
func readNames(sentiment, kind, category string) (f schemas.Finding, err error) {
	f = schemas.Finding{Kind: schemas.Kind(plainName(kind)), Category: plainName(category), Confidence: 1}
	if !slices.Contains([]schemas.Kind{"", schemas.Opinion, schemas.Fact, schemas.Request}, f.Kind) {
		return f, fmt.Errorf("kind must be opinion, fact or request, not %.40q", kind)
	}
	if f.Category != "" && !slices.Contains(schemas.Categories(), f.Category) {
		return f, fmt.Errorf("%.40q is no category: %s lists them", category, manual.Categories.Path())
	}
	if f.Kind == schemas.Request && plainName(sentiment) == "" {
		sentiment = string(schemas.Neutral)
	}
	f.Sentiment, err = readSentiment(sentiment)
	if err == nil && f.Kind == schemas.Request && f.Sentiment != schemas.Neutral {
		err = errors.New("a request is neutral: change its sentiment or its kind")
	}
	return f, err
}

func readSentiment(spelt string) (schemas.Sentiment, error) {
	name := plainName(spelt)
	for _, sentiment := range []schemas.Sentiment{schemas.Positive, schemas.Neutral, schemas.Negative} {
		if name == string(sentiment) || name == string(sentiment[:3]) {
			return sentiment, nil
		}
	}
	return "", fmt.Errorf("sentiment must be positive, neutral or negative, not %.40q", spelt)
}

// plainName reads "Ease of use" as "ease-of-use".
func plainName(spelt string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(spelt, "_", " "))), "-")
}
