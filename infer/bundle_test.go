package infer

import (
	"bytes"
	"crypto/sha256"
	"fmt"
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

func TestTheBuiltinBundleIsAtMost30MB(t *testing.T) {
	size := 0
	for _, file := range builtinFiles(t) {
		size += len(file.Data)
	}
	if size > 30e6 {
		t.Errorf("it has %d bytes", size)
	}
}

func TestADamagedBundleIsRefusedWithItsFault(t *testing.T) {
	for want, damage := range map[string]func(fstest.MapFS){
		"weights.safetensors does not match": func(f fstest.MapFS) { f["weights.safetensors"].Data[1<<20]++ },
		"int8.onnx":                          func(f fstest.MapFS) { delete(f, "int8.onnx") },
		"manifest.json":                      func(f fstest.MapFS) { delete(f, manifestFile) },
		"format is 2":                        func(f fstest.MapFS) { replaceIn(f, manifestFile, `"format": 1`, `"format": 2`) },
		"word rules":                         func(f fstest.MapFS) { replaceIn(f, manifestFile, "opine-words", "other") },
		"sizes":                              func(f fstest.MapFS) { replaceIn(f, manifestFile, `"max_tokens": `, `"max_tokens": -`) },
		"not a plain file name":              func(f fstest.MapFS) { replaceIn(f, manifestFile, `"fp32.onnx": {`, `"../fp32.onnx": {`) },
	} {
		files := builtinFiles(t)
		damage(files)
		if _, err := OpenBundle(files); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestABundleThatFailsItsCanariesDoesNotLoad(t *testing.T) {
	files := builtinFiles(t)
	sum := func() string { return fmt.Sprintf("%x", sha256.Sum256(files[canariesFile].Data)) }
	before := sum()
	replaceIn(files, canariesFile, `"positive"`, `"negative"`)
	replaceIn(files, manifestFile, before, sum())
	bundle, err := OpenBundle(files)
	testenv.Check(t, err)
	if _, err := New(Config{Device: "cpu"}, bundle); err == nil || !strings.Contains(err.Error(), "canary") {
		t.Errorf("got %v", err)
	}
}
