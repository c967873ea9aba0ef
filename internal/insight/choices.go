package insight

import (
	"context"
	"strings"
)

const choiceLimit = 50

// Choice is a value that a filter can take.
type Choice struct {
	Name    string `json:"name"`
	Reviews uint64 `json:"reviews"`
}

// Choices returns the most frequent values that hold some text. They are of products, sources, languages,
// attributes as NAME=VALUE, or the attributes' keys. One that is the whole text comes first.
func (r Reader) Choices(ctx context.Context, version, of, text string) ([]Choice, error) {
	q, err := r.newQuery(ctx, Filter{Version: version})
	if err == nil && of != "attribute" && of != "key" {
		q, err = q.across(of)
	}
	if err != nil {
		return nil, err
	}
	choices := []Choice{}
	var c Choice
	err = q.with("values", of == "attribute").with("text", text).with("limit", choiceLimit).
		with("seen", strings.Join(strings.Fields(text), " ")).
		each(ctx, "choices.sql", []any{&c.Name, &c.Reviews}, func() {
			choices = append(choices, c)
		})
	return choices, err
}
