package infer

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"opine/schemas"
)

func readCanaries(dir string) (canaries []schemas.Result, _ error) {
	content, err := os.ReadFile(filepath.Join(dir, canariesFile))
	if err == nil {
		err = json.Unmarshal(content, &canaries)
	}
	if err != nil {
		return nil, fmt.Errorf("read the bundle's %s: %w", canariesFile, err)
	}
	if len(canaries) == 0 {
		return nil, errors.New("the bundle has no canary sentences")
	}
	return canaries, nil
}

// checkCanaries fails unless each canary sentence gives the answer that it gave at export.
// That catches a device that runs but computes wrongly.
func (s *Scorer) checkCanaries() error {
	m := s.encoder.manifest
	for _, canary := range s.canaries {
		d := s.encoder.prepare(canary.Review)
		for _, w := range slices.Concat(d.windows...) {
			alone := []*window{w}
			if err := s.session.run(alone, s.session.current().shape(alone), m.Threshold); err != nil {
				return err
			}
		}
		if got, want := answers(d.finish(s.model, m.Sizes.Argmax)), answers(canary); !slices.Equal(got, want) {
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
