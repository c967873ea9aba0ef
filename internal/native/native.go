// Package native finds the libraries and jars that `make` fetched.
package native

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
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

// Find returns the part's folder. It looks in $OPINE_NATIVE alone if that is set, and otherwise
// in .native beside the program's bin folder and then in the user's cache.
func (p Part) Find() (string, error) {
	roots := roots()
	for _, root := range roots {
		dir := filepath.Join(root, string(p))
		if _, err := os.Stat(dir); err == nil {
			return dir, nil
		}
	}
	return "", fmt.Errorf("%s is not in %s\nTry: run make in opine's source folder, or set OPINE_NATIVE to the folder that holds it",
		p, strings.Join(roots, " or "))
}

func roots() []string {
	if root := os.Getenv("OPINE_NATIVE"); root != "" {
		return []string{root}
	}
	var roots []string
	if program, err := os.Executable(); err == nil {
		roots = append(roots, filepath.Join(filepath.Dir(program), "..", ".native"))
	}
	if cache := os.Getenv("XDG_CACHE_HOME"); cache != "" {
		roots = append(roots, filepath.Join(cache, "opine"))
	} else if home, err := os.UserHomeDir(); err == nil {
		roots = append(roots, filepath.Join(home, ".cache", "opine"))
	}
	return roots
}
