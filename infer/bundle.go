package infer

import (
	"bytes"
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
	"regexp"
	"slices"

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

// A bundle is untrusted, so these bound the memory and the disk that it can take.
const (
	maxBundleFiles = 64
	maxBundleBytes = 4 << 30
	maxJSONBytes   = 64 << 20
)

var modelName = regexp.MustCompile(`^[\pL\pN\pP\pS ]{1,200}$`)

// Bundle is a model: its graphs, weights, tokenizer, manifest and canary sentences.
type Bundle struct {
	files     fs.FS
	content   []byte // Of the manifest.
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
	var content bytes.Buffer
	err := copyRegular(&content, files, manifestFile, maxJSONBytes)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(content.Bytes())
	b := &Bundle{files: files, content: content.Bytes(), id: hex.EncodeToString(sum[:8])}
	if err := json.Unmarshal(b.content, &b.manifest); err != nil {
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
	files := map[string][]byte{manifestFile: slices.Clone(b.content)}
	for name, file := range b.manifest.Files {
		content := bytes.NewBuffer(make([]byte, 0, file.Bytes))
		if err := b.copyFile(content, name); err != nil {
			return nil, err
		}
		files[name] = content.Bytes()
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
			return fmt.Errorf("the size of %s is past the limits: %d GiB in all, and %d MiB for JSON", name, maxBundleBytes>>30, maxJSONBytes>>20)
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
	return nil
}

// copyFile writes one of the bundle's files to w, and fails unless it matches the manifest.
func (b *Bundle) copyFile(w io.Writer, name string) error {
	want, hash := b.manifest.Files[name], sha256.New()
	if err := copyRegular(io.MultiWriter(w, hash), b.files, name, want.Bytes); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != want.SHA256 {
		return fmt.Errorf("the bundle's %s does not match its checksum in %s", name, manifestFile)
	}
	return nil
}

// copyRegular looks at a file before opening it, since a pipe or a device would never end.
func copyRegular(w io.Writer, files fs.FS, name string, most int64) error {
	info, err := fs.Stat(files, name)
	switch {
	case err != nil:
		return fmt.Errorf("read the bundle: %w", err)
	case !info.Mode().IsRegular():
		return fmt.Errorf("the bundle's %s is not a regular file", name)
	case info.Size() > most:
		return fmt.Errorf("the bundle's %s has %d bytes, and may have %d", name, info.Size(), most)
	}
	file, err := files.Open(name)
	if err == nil {
		defer file.Close()
		_, err = io.Copy(w, io.LimitReader(file, most))
	}
	if err != nil {
		return fmt.Errorf("copy the bundle's %s: %w", name, err)
	}
	return nil
}

// unpacked calls use with a temporary copy of the bundle, since ONNX Runtime reads weights only from a real folder.
func (b *Bundle) unpacked(use func(dir string) error) error {
	dir, err := os.MkdirTemp("", "opine-bundle-")
	if err != nil {
		return fmt.Errorf("unpack the bundle: %w", err)
	}
	defer os.RemoveAll(dir)
	for name := range b.manifest.Files {
		file, err := os.Create(filepath.Join(dir, name))
		if err != nil {
			return fmt.Errorf("unpack the bundle: %w", err)
		}
		if err := errors.Join(b.copyFile(file, name), file.Close()); err != nil {
			return err
		}
	}
	return use(dir)
}
