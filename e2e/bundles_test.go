package e2e

import (
	"bytes"
	"crypto/sha256"
	encoding "encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"opine/infer"
	"opine/internal/testenv"
)

func builtin() string { return filepath.Join(testenv.Root(), "infer", "builtin") }

func builtinBundle(t testing.TB) *infer.Bundle {
	t.Helper()
	bundle, err := infer.Builtin()
	testenv.Check(t, err)
	return bundle
}

// expectNewerModelAdvice checks that a command has named a newer built-in model, or with "" that it has named none.
func expectNewerModelAdvice(t testing.TB, p *process, newer string) {
	t.Helper()
	if newer != "" {
		p.says(t, "A newer model is built in: "+newer, "opine replay --model builtin --promote")
	} else if strings.Contains(p.stdout.String(), "newer model") {
		t.Errorf("%v says:\n%s", p.Args[1:], &p.stdout)
	}
}

// derive writes a bundle that is the built-in one with changes to its manifest and files.
func derive(name string, change func(manifest map[string]any, files map[string][]byte) error) (string, error) {
	dir := filepath.Join(filepath.Dir(binary), name)
	var manifest map[string]any
	content, err := os.ReadFile(filepath.Join(builtin(), "manifest.json"))
	if err := errors.Join(err, json.Unmarshal(content, &manifest), os.Mkdir(dir, 0o700)); err != nil {
		return "", err
	}
	files, sums := map[string][]byte{}, manifest["files"].(map[string]any)
	for file := range sums {
		if files[file], err = os.ReadFile(filepath.Join(builtin(), file)); err != nil {
			return "", err
		}
	}
	err = change(manifest, files)
	for file, content := range files {
		sums[file] = map[string]any{"sha256": fmt.Sprintf("%x", sha256.Sum256(content)), "bytes": len(content)}
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, file), content, 0o600))
	}
	manifest["name"] = name
	content, _ = json.Marshal(manifest)
	return dir, errors.Join(err, os.WriteFile(filepath.Join(dir, "manifest.json"), content, 0o600))
}

// contrarian is a model whose classifier has the weights for positive and for negative swapped.
func contrarian(t testing.TB) string {
	t.Helper()
	dir, err := deriveContrarian()
	testenv.Check(t, err)
	return dir
}

var deriveContrarian = sync.OnceValues(func() (string, error) {
	return derive("contrarian", func(_ map[string]any, files map[string][]byte) error {
		weights := files["weights.safetensors"]
		start := 8 + int(encoding.LittleEndian.Uint64(weights))
		var header map[string]struct {
			Offsets [2]int `json:"data_offsets"`
		}
		err := json.Unmarshal(bytes.TrimSpace(weights[8:start]), &header)
		for _, name := range []string{"classes.weight", "classes.bias"} {
			at := header[name].Offsets
			classes := slices.Collect(slices.Chunk(weights[start+at[0]:start+at[1]], (at[1]-at[0])/4))
			positive := slices.Clone(classes[0])
			copy(classes[0], classes[2])
			copy(classes[2], positive)
		}
		files["canaries.json"] = []byte(strings.NewReplacer(`"positive"`, `"negative"`, `"negative"`, `"positive"`).
			Replace(string(files["canaries.json"])))
		return err
	})
})

// mute is a model that is never sure enough of a triplet.
var mute = sync.OnceValues(func() (string, error) {
	return derive("mute", func(manifest map[string]any, files map[string][]byte) error {
		manifest["threshold"], files["canaries.json"] = 1, []byte(`[{"text": "We arrived on a Tuesday."}]`)
		return nil
	})
})

// activeModel returns the folder of the active version's bundle.
func (s setup) activeModel(t testing.TB) string {
	t.Helper()
	version, err := s.db.ActiveVersion(t.Context())
	testenv.Check(t, err)
	if strings.HasPrefix(version.Model, "contrarian@") {
		return contrarian(t)
	}
	return builtin()
}

type listed struct {
	ID, State, Model string
	Active           bool
	Reviews, Bytes   int
	Progress         float64
}

func (s setup) versions(t testing.TB) (list []listed) {
	t.Helper()
	testenv.Check(t, json.Unmarshal([]byte(start(t, "versions", "list", "--json", "--clickhouse", s.dsn).exits(t, 0).
		stdout.String()), &list))
	return list
}

// expectStates takes each version as "v1 active".
func (s setup) expectStates(t testing.TB, want ...string) {
	t.Helper()
	var got []string
	for _, v := range s.versions(t) {
		short, _, _ := strings.Cut(v.ID, "-")
		got = append(got, short+" "+v.State)
		if v.Active != (v.State == "active") {
			t.Errorf("%+v contradicts itself", v)
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the versions are %q, want %q", got, want)
	}
}
