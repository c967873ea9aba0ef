package infer_test

import (
	"context"
	"fmt"

	"opine/infer"
	"opine/schemas"
)

func Example() {
	bundle, err := infer.Builtin()
	if err != nil {
		panic(err)
	}
	scorer, err := infer.New(infer.Config{}, bundle)
	if err != nil {
		panic(err)
	}
	defer scorer.Close()
	results, err := scorer.Score(context.Background(), schemas.Review{
		Text: "Great screen, but the speakers are awful.",
	})
	if err != nil {
		panic(err)
	}
	for _, t := range results[0].Sentences[0].Triplets {
		fmt.Println(t.Aspect.Name, t.Opinion.Text, t.Sentiment)
	}
	// Output:
	// screen Great positive
	// speaker awful negative
}
