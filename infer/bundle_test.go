package infer

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"opine/internal/testenv"
)

func builtinFiles(t *testing.T) fstest.MapFS {
	bundle, err := Builtin()
	testenv.Check(t, err)
	contents, err := bundle.Files()
	testenv.Check(t, err)
	files := fstest.MapFS{}
	for name, content := range contents {
		files[name] = &fstest.MapFile{Data: content}
	}
	return files
}

func replaceIn(files fstest.MapFS, name, old, with string) {
	files[name].Data = bytes.Replace(files[name].Data, []byte(old), []byte(with), 1)
}

func TestTheBuiltinBundleIsUnder40MB(t *testing.T) {
	size := 0
	for _, file := range builtinFiles(t) {
		size += len(file.Data)
	}
	if size >= 40e6 {
		t.Errorf("it has %d bytes", size)
	}
}

func TestADamagedBundleIsRefusedWithItsFault(t *testing.T) {
	for want, damage := range map[string]func(fstest.MapFS){
		"weights.safetensors does not match": func(f fstest.MapFS) { f["weights.safetensors"].Data[1<<20]++ },
		"int8.onnx":                          func(f fstest.MapFS) { delete(f, "int8.onnx") },
		"manifest.json":                      func(f fstest.MapFS) { delete(f, manifestFile) },
		"format is 3": func(f fstest.MapFS) {
			replaceIn(f, manifestFile, `"format": 2`, `"format": 3`)
		},
		"pooling": func(f fstest.MapFS) {
			replaceIn(f, manifestFile, `"slope": `, `"slope": -`)
		},
		"plain lower-case name": func(f fstest.MapFS) {
			replaceIn(f, manifestFile, `"staff"`, `"=staff()"`)
		},
		"word rules": func(f fstest.MapFS) {
			replaceIn(f, manifestFile, "opine-words", "other")
		},
		"sizes": func(f fstest.MapFS) {
			replaceIn(f, manifestFile, `"max_tokens": `, `"max_tokens": -`)
		},
		"not a regular file": func(f fstest.MapFS) { f["int8.onnx"].Mode = fs.ModeNamedPipe },
		"and may have": func(f fstest.MapFS) {
			f["int8.onnx"].Data = append(f["int8.onnx"].Data, 0)
		},
		"past the limits": func(f fstest.MapFS) {
			replaceIn(f, manifestFile, `"bytes": `, `"bytes": 5000000000`)
		},
		"printable": func(f fstest.MapFS) {
			replaceIn(f, manifestFile, `"name": "`, `"name": "\u001b[2J`)
		},
		"not a plain file name": func(f fstest.MapFS) {
			replaceIn(f, manifestFile, `"fp32.onnx": {`, `"../fp32.onnx": {`)
		},
	} {
		files := builtinFiles(t)
		damage(files)
		if _, err := OpenBundle(files); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// reseal changes a file, and makes the manifest agree.
func reseal(files fstest.MapFS, name, old, with string) {
	entry := func() []string {
		return []string{
			fmt.Sprintf("%x", sha256.Sum256(files[name].Data)), fmt.Sprintf(`"bytes": %d`, len(files[name].Data)),
		}
	}
	before := entry()
	files[name].Data = bytes.ReplaceAll(files[name].Data, []byte(old), []byte(with))
	for i, after := range entry() {
		replaceIn(files, manifestFile, before[i], after)
	}
}

func load(t *testing.T, files fstest.MapFS) (*Scorer, error) {
	bundle, err := OpenBundle(files)
	testenv.Check(t, err)
	s, err := New(Config{Device: "cpu"}, bundle)
	if err == nil {
		t.Cleanup(func() { testenv.Check(t, s.Close()) })
	}
	return s, err
}

func TestABundleThatFailsItsCanariesDoesNotLoad(t *testing.T) {
	files := builtinFiles(t)
	reseal(files, canariesFile, `"positive"`, `"negative"`)
	if _, err := load(t, files); err == nil || !strings.Contains(err.Error(), "canary") {
		t.Errorf("got %v", err)
	}
}

func TestAGraphCannotReadOutsideItsBundle(t *testing.T) {
	files, outside := builtinFiles(t), t.TempDir()
	t.Setenv("TMPDIR", outside)
	testenv.Check(t, os.WriteFile(filepath.Join(outside, "outside-its-home"), files["weights.safetensors"].Data, 0o600))
	reseal(files, "int8.onnx", "weights.safetensors", "../outside-its-home")
	if _, err := load(t, files); err == nil || !strings.Contains(err.Error(), "outside-its-home") {
		t.Errorf("got %v", err)
	}
}
