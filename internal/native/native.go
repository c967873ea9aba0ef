// Package native finds the libraries and jars that `make` fetched, or that an archive carries.
package native

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"opine/internal/manual"
)

// Part is the folder of one native part. The Makefile names the same versions.
type Part string

// The parts that are loaded at run time.
const (
	Runtime    Part = "onnxruntime-1.31.1"
	RuntimeGPU Part = "onnxruntime_gpu-1.31.1"
	ClickHouse Part = "chdb-26.7.3"
	Kafka      Part = "kafka-4.4.0"
)

// OldestClickHouse holds ClickHouse 25.8, the oldest that opine supports. Only tests use it.
const OldestClickHouse Part = "chdb_python-4.0.1"

// Tokenizers is linked into the program, so only the compiler looks for it.
const Tokenizers Part = "tokenizers-1.27.0"

// Version is the part's own.
func (p Part) Version() string {
	_, version, _ := strings.Cut(string(p), "-")
	return version
}

// Find returns the part's folder. It looks in $OPINE_NATIVE alone if that is set. Otherwise it
// looks beside the program's bin folder, in lib/opine and .native, and then in the user's cache.
func (p Part) Find() (string, error) {
	roots := roots()
	for _, root := range roots {
		dir := filepath.Join(root, string(p))
		if _, err := os.Stat(dir); err == nil {
			return dir, nil
		}
	}
	return "", manual.See(manual.MissingLibrary,
		fmt.Errorf("%s is not in %s\nTry: %s, or set OPINE_NATIVE to the folder that holds it",
			p, strings.Join(roots, " or "), p.origin()))
}

func (p Part) origin() string {
	switch p {
	case RuntimeGPU:
		return "use the archive that ends in -cuda.tar.gz, run make cuda in opine's source folder"
	case OldestClickHouse:
		return "run make test-oldest in opine's source folder"
	case ClickHouse, Kafka:
		return "use the archive that ends in -local.tar.gz, run make in opine's source folder"
	}
	return "keep bin/opine in its unpacked archive and link to it, run make in opine's source folder"
}

func roots() []string {
	if root := os.Getenv("OPINE_NATIVE"); root != "" {
		// The local servers run in folders of their own, where a relative path would lead nowhere.
		if absolute, err := filepath.Abs(root); err == nil {
			root = absolute
		}
		return []string{root}
	}
	var roots []string
	if program, err := os.Executable(); err == nil {
		// macOS names the link that was run. A program that an upgrade has replaced keeps its path.
		if target, err := filepath.EvalSymlinks(program); err == nil {
			program = target
		}
		prefix := filepath.Dir(filepath.Dir(program))
		roots = append(roots, filepath.Join(prefix, "lib", "opine"), filepath.Join(prefix, ".native"))
	}
	if cache := os.Getenv("XDG_CACHE_HOME"); cache != "" {
		roots = append(roots, filepath.Join(cache, "opine"))
	} else if home, err := os.UserHomeDir(); err == nil {
		roots = append(roots, filepath.Join(home, ".cache", "opine"))
	}
	return roots
}
