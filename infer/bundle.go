package infer

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"opine/internal/text"
)

//go:embed builtin
var builtin embed.FS

const (
	bundleFormat  = 1
	manifestFile  = "manifest.json"
	tokenizerFile = "tokenizer.json"
	canariesFile  = "canaries.json"
)

// Bundle is a model: its graphs, weights, tokenizer, manifest and canary sentences.
type Bundle struct {
	files     fs.FS
	id        string
	manifest  manifest
	languages text.Languages
}

// manifest is the part of manifest.json that serving needs.
type manifest struct {
	Format    int      `json:"format"`
	Name      string   `json:"name"`
	Languages []string `json:"languages"`
	Threshold float64  `json:"threshold"`
	WordRules string   `json:"word_rules"`
	Sizes     sizes    `json:"sizes"`
	Special   struct {
		Start, End, Pad uint32
	} `json:"special_tokens"`
	Graphs map[string]string `json:"graphs"`
	Files  map[string]struct {
		SHA256 string
		Bytes  int64
	} `json:"files"`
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

// Builtin returns the model that is embedded in the program.
func Builtin() (*Bundle, error) {
	files, err := fs.Sub(builtin, "builtin")
	if err != nil {
		return nil, err
	}
	return OpenBundle(files)
}

// OpenBundle checks the manifest and the checksums of a bundle's folder, such as os.DirFS(path).
func OpenBundle(files fs.FS) (*Bundle, error) {
	content, err := fs.ReadFile(files, manifestFile)
	if err != nil {
		return nil, fmt.Errorf("read the bundle: %w", err)
	}
	sum := sha256.Sum256(content)
	b := &Bundle{files: files, id: hex.EncodeToString(sum[:8])}
	if err := json.Unmarshal(content, &b.manifest); err != nil {
		return nil, fmt.Errorf("read the bundle's %s: %w", manifestFile, err)
	}
	if err := b.manifest.check(); err != nil {
		return nil, fmt.Errorf("the bundle's %s: %w", manifestFile, err)
	}
	if b.languages, err = text.NewLanguages(b.manifest.Languages); err != nil {
		return nil, fmt.Errorf("the bundle's %s: %w", manifestFile, err)
	}
	for name := range b.manifest.Files {
		if err := b.copyFile(io.Discard, name); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// ID identifies the bundle by its content.
func (b *Bundle) ID() string { return b.id }

// Name is what results call the model: the name from its manifest, "@", and its ID.
func (b *Bundle) Name() string { return b.manifest.Name + "@" + b.id }

// Threshold is the least confidence of a triplet that the bundle keeps by default.
func (b *Bundle) Threshold() float64 { return b.manifest.Threshold }

// Files returns the content of each of the bundle's files, by name.
func (b *Bundle) Files() (map[string][]byte, error) {
	files := map[string][]byte{manifestFile: nil}
	for name := range b.manifest.Files {
		files[name] = nil
	}
	for name := range files {
		var err error
		if files[name], err = fs.ReadFile(b.files, name); err != nil {
			return nil, fmt.Errorf("read the bundle: %w", err)
		}
	}
	return files, nil
}

func (m manifest) check() error {
	s := m.Sizes
	switch {
	case m.Format != bundleFormat:
		return fmt.Errorf("its format is %d, and this opine reads format %d", m.Format, bundleFormat)
	case m.WordRules != text.WordRules:
		return fmt.Errorf("its word rules are %q, and this opine has %q", m.WordRules, text.WordRules)
	case m.Threshold <= 0 || m.Threshold > 1:
		return errors.New("its threshold must be above 0 and at most 1")
	case min(s.Corners, s.Regions, s.MaxWords, s.MaxWordTokens) < 1 || s.OverlapWords < 0 ||
		max(s.Corners, s.Regions, s.MaxWords, s.MaxTokens) > 4096 || s.MaxWordTokens > s.MaxTokens-2:
		return errors.New("its sizes are out of range")
	}
	for name := range m.Files {
		if name != filepath.Base(name) || !filepath.IsLocal(name) {
			return fmt.Errorf("%q is not a plain file name", name)
		}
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
	return nil
}

// copyFile writes one of the bundle's files to w, and fails unless it matches the manifest.
func (b *Bundle) copyFile(w io.Writer, name string) error {
	file, err := b.files.Open(name)
	if err != nil {
		return fmt.Errorf("read the bundle: %w", err)
	}
	defer file.Close()
	want, hash := b.manifest.Files[name], sha256.New()
	n, err := io.Copy(io.MultiWriter(w, hash), io.LimitReader(file, want.Bytes+1))
	if err != nil {
		return fmt.Errorf("copy the bundle's %s: %w", name, err)
	}
	if n != want.Bytes || hex.EncodeToString(hash.Sum(nil)) != want.SHA256 {
		return fmt.Errorf("the bundle's %s does not match its checksum in %s", name, manifestFile)
	}
	return nil
}

// unpack copies the bundle into dir, since ONNX Runtime reads weights only from a real folder.
func (b *Bundle) unpack(dir string) error {
	for name := range b.manifest.Files {
		file, err := os.Create(filepath.Join(dir, name))
		if err != nil {
			return fmt.Errorf("unpack the bundle: %w", err)
		}
		if err := errors.Join(b.copyFile(file, name), file.Close()); err != nil {
			return err
		}
	}
	return nil
}
