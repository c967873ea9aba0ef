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
	// They were answered under the bundle's own threshold and convention.
	encoder, decoder := s.encoder, newDecoder(s.encoder.manifest, Findings, 0)
	encoder.semeval, encoder.recent = false, nil
	for _, canary := range s.canaries {
		d := encoder.prepare(canary.Review)
		for _, w := range slices.Concat(d.windows...) {
			alone := []*window{w}
			if err := s.engine.run(alone, s.engine.current().shape(alone), decoder); err != nil {
				return err
			}
		}
		got, want := answers(d.finish(s.model, decoder)), answers(canary)
		if !slices.Equal(got, want) {
			return fmt.Errorf("the canary sentence %q gave %q, and the bundle expects %q", canary.Text, got, want)
		}
	}
	return nil
}

// answers lists what a result says, without the confidences, kinds and categories,
// which may differ between devices.
func answers(result schemas.Result) []string {
	var said []string
	for _, sentence := range result.Sentences {
		for _, f := range sentence.Findings() {
			said = append(said, fmt.Sprintf("%s: %s (%s)", f.Aspect.Text, f.Phrase.Text, f.Sentiment))
		}
	}
	slices.Sort(said)
	return said
}
