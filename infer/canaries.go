package infer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"opine/schemas"
)

// checkCanaries scores the canary sentences of an unpacked bundle, and fails unless each gives
// the answer that it gave at export. That catches a device that runs but computes wrongly.
func (s *Scorer) checkCanaries(dir string) error {
	content, err := os.ReadFile(filepath.Join(dir, canariesFile))
	if err != nil {
		return err
	}
	var canaries []schemas.Result
	if err := json.Unmarshal(content, &canaries); err != nil {
		return fmt.Errorf("read the bundle's %s: %w", canariesFile, err)
	}
	if len(canaries) == 0 {
		return errors.New("the bundle has no canary sentences")
	}
	reviews := make([]schemas.Review, len(canaries))
	for i, canary := range canaries {
		reviews[i] = canary.Review
	}
	results, err := s.Score(context.Background(), reviews...)
	if err != nil {
		return err
	}
	for i, canary := range canaries {
		if got, want := answers(results[i]), answers(canary); !slices.Equal(got, want) {
			return fmt.Errorf("the canary sentence %q gave %q, and the bundle expects %q", canary.Text, got, want)
		}
	}
	return nil
}

// answers lists what a result says, without the confidences, which differ between devices.
func answers(result schemas.Result) []string {
	var said []string
	for _, sentence := range result.Sentences {
		for _, t := range sentence.Triplets {
			said = append(said, fmt.Sprintf("%s: %s (%s)", t.Aspect.Text, t.Opinion.Text, t.Sentiment))
		}
		for _, o := range sentence.Overall {
			said = append(said, fmt.Sprintf("%s (%s)", o.Opinion.Text, o.Sentiment))
		}
	}
	slices.Sort(said)
	return said
}
