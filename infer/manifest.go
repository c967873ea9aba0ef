package infer

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"

	"opine/internal/text"
)

// The formats of a bundle.
const (
	opinionsFormat = 1
	// findingsFormat adds kinds, categories, pooling, a switch to SemEval's convention, and vectors.
	findingsFormat = 2
)

var (
	modelName    = regexp.MustCompile(`^[\pL\pN\pP\pS ]{1,200}$`)
	categoryName = regexp.MustCompile(`^[a-z][a-z-]{0,39}$`)
)

// manifest is the part of manifest.json that serving needs.
type manifest struct {
	Format    int      `json:"format"`
	Name      string   `json:"name"`
	Languages []string `json:"languages"`
	Threshold float64  `json:"threshold"`
	WordRules string   `json:"word_rules"`
	Sizes     sizes    `json:"sizes"`
	Special   struct {
		Start, End, Pad, SemEval uint32
	} `json:"special_tokens"`
	Graphs map[string]string `json:"graphs"`
	Files  map[string]struct {
		SHA256 string
		Bytes  int64
	} `json:"files"`

	// The rest is of format 2.
	Categories       []string `json:"categories"`
	Pooling          *pooling `json:"pooling"`
	SemEvalThreshold float64  `json:"semeval_threshold"`
	Vectors          struct {
		Width       int     `json:"width"`
		SameProblem float64 `json:"same_problem"`
	} `json:"vectors"`
}

type sizes struct {
	Corners       int `json:"corners"`
	Regions       int `json:"regions"`
	MaxWords      int `json:"max_words"`
	MaxTokens     int `json:"max_tokens"`
	MaxWordTokens int `json:"max_word_tokens"`
	OverlapWords  int `json:"overlap_words"`
	// Argmax decodes as the paper does: every rectangle that is not called invalid is kept.
	Argmax bool `json:"argmax"`
}

func (m manifest) check() error {
	s := m.Sizes
	switch {
	case m.Format != opinionsFormat && m.Format != findingsFormat:
		return fmt.Errorf("its format is %d, and this opine reads formats up to %d", m.Format, findingsFormat)
	case text.WordsBy(m.WordRules) == nil:
		return fmt.Errorf("its word rules are %q, which only a later opine can have", m.WordRules)
	case m.Threshold <= 0 || m.Threshold > 1:
		return errors.New("its threshold must be above 0 and at most 1")
	case min(s.Corners, s.Regions, s.MaxWords, s.MaxWordTokens) < 1 || s.OverlapWords < 0 ||
		max(s.Corners, s.Regions, s.MaxWords, s.MaxTokens) > 4096 || s.MaxWordTokens > s.MaxTokens-2:
		return errors.New("its sizes are out of range")
	case !modelName.MatchString(m.Name):
		return errors.New("its name must be 1 to 200 printable characters")
	case len(m.Files) > maxBundleFiles:
		return fmt.Errorf("it lists %d files, and the limit is %d", len(m.Files), maxBundleFiles)
	}
	left := int64(maxBundleBytes)
	for name, file := range m.Files {
		switch {
		case name != filepath.Base(name) || !filepath.IsLocal(name) || !modelName.MatchString(name):
			return fmt.Errorf("%q is not a plain file name", name)
		case file.Bytes < 0 || file.Bytes > left || filepath.Ext(name) == ".json" && file.Bytes > maxJSONBytes:
			return fmt.Errorf("the size of %s is past the limits: %d GiB in all, and %d MiB for JSON",
				name, maxBundleBytes>>30, maxJSONBytes>>20)
		}
		left -= file.Bytes
	}
	required := []string{tokenizerFile, canariesFile}
	for _, graph := range m.Graphs {
		required = append(required, graph)
	}
	for _, name := range required {
		if _, ok := m.Files[name]; !ok {
			return fmt.Errorf("it has no checksum for %s", name)
		}
	}
	if m.Format == findingsFormat {
		return m.checkFindings()
	}
	return nil
}

// checkFindings checks what format 2 adds.
func (m manifest) checkFindings() error {
	_, hasVectors := m.Graphs[vectorsGraph]
	switch {
	case m.Pooling == nil || m.Pooling.Slope <= 0:
		return errors.New("its pooling must have a slope above 0")
	case m.SemEvalThreshold <= 0 || m.SemEvalThreshold > 1:
		return errors.New("its semeval_threshold must be above 0 and at most 1")
	// SemEval's token takes one more place in a window.
	case m.Sizes.MaxWordTokens > m.Sizes.MaxTokens-3, hasVectors && (m.Vectors.Width < 1 || m.Vectors.Width > 4096):
		return errors.New("its sizes are out of range")
	case len(m.Categories) == 0:
		return errors.New("it lists no categories")
	}
	for _, name := range m.Categories {
		if !categoryName.MatchString(name) {
			return fmt.Errorf("its category %.40q is not a plain lower-case name", name)
		}
	}
	return nil
}
