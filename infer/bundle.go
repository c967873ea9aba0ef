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
	"slices"

	"opine/internal/scratch"
	"opine/internal/text"
)

//go:embed builtin
var builtin embed.FS

const (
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

// Bundle is a model: its graphs, weights, tokenizer, manifest and canary sentences.
type Bundle struct {
	files     fs.FS
	content   []byte // Of the manifest.
	id        string
	manifest  manifest
	languages text.Languages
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

// Format is the version of the bundle's layout. A later format tells more about a review.
func (b *Bundle) Format() int { return b.manifest.Format }

// Languages returns the tags of the languages that it reads, such as "en". With none, it scores any text.
func (b *Bundle) Languages() []string { return slices.Clone(b.manifest.Languages) }

// Threshold is the least confidence of a finding that the bundle keeps by default.
func (b *Bundle) Threshold() float64 { return b.manifest.Threshold }

// ThresholdUnder is the same for either convention.
func (b *Bundle) ThresholdUnder(c Convention) float64 { return newDecoder(&b.manifest, c, 0).threshold }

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
	folder, err := scratch.NewFolder()
	if err != nil {
		return fmt.Errorf("unpack the bundle: %w", err)
	}
	defer folder.Remove()
	for name := range b.manifest.Files {
		file, err := os.Create(filepath.Join(folder.Path, name))
		if err != nil {
			return fmt.Errorf("unpack the bundle: %w", err)
		}
		if err := errors.Join(b.copyFile(file, name), file.Close()); err != nil {
			return err
		}
	}
	return use(folder.Path)
}
