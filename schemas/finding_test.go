package schemas_test

import (
	"testing"

	"opine/schemas"
)

func TestAWordingHasEachWordOnceInTheOrderWritten(t *testing.T) {
	text := []rune("my café order never came")
	span := func(start, end int) schemas.Span {
		return schemas.Span{Text: string(text[start:end]), Start: start, End: end}
	}
	for want, spans := range map[string][2]schemas.Span{
		"never came":            {{}, span(14, 24)},
		"café never came":       {span(3, 7), span(14, 24)},
		"my order":              {span(8, 13), span(0, 2)},
		"order never came":      {span(8, 13), span(8, 24)},
		"my café order":         {span(3, 7), span(0, 13)},
		"café order never came": {span(3, 13), span(8, 24)},
	} {
		if got := (schemas.Finding{Aspect: schemas.Aspect{Span: spans[0]}, Phrase: spans[1]}).Wording(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
