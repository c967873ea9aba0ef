package settings

import (
	"fmt"
	"os"
	"path/filepath"

	"go.uber.org/zap"

	"opine/infer"
	"opine/infer/multilingual"
	"opine/internal/manual"
)

// rememberedSentences take about 8 MB.
const rememberedSentences = 20_000

// ChosenBundle returns the bundle that --model names, or nil if it is not set.
// A user's own bundle in a folder called builtin or multilingual comes before the one that opine has of that name.
func (s *Settings) ChosenBundle() (*infer.Bundle, error) {
	if s.model == "" {
		return nil, nil
	}
	embedded := map[string]func() (*infer.Bundle, error){"builtin": infer.Builtin, "multilingual": multilingual.Bundle}
	if open, known := embedded[s.model]; known && !holdsBundle(s.model) {
		return open()
	}
	bundle, err := infer.OpenBundle(os.DirFS(s.model))
	if err != nil {
		return nil, manual.See(manual.ModelFails, fmt.Errorf("--model %s: %w\n"+
			"Try: builtin, multilingual, or the folder of a bundle as opine-train writes it", s.model, err))
	}
	return bundle, nil
}

// holdsBundle reports whether a folder is meant as a bundle, though that may be damaged.
func holdsBundle(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, "manifest.json"))
	return err == nil
}

// Bundle returns the bundle that --model names, or else the built-in one. It is for commands that use no database.
func (s *Settings) Bundle() (*infer.Bundle, error) {
	if s.model == "" {
		return infer.Builtin()
	}
	return s.ChosenBundle()
}

// InferConfig says how to run a model on this machine.
func (s *Settings) InferConfig(log *zap.Logger) infer.Config {
	return infer.Config{
		Device:      infer.Device(s.device),
		Workers:     s.parallelBatches,
		GPUMemory:   s.gpuMiB << 20,
		AnyLanguage: s.anyLanguage,
		CallTimeout: s.modelTimeout,
		Remember:    rememberedSentences,
		Logger:      log,
	}
}
