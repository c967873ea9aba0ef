package infer

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	ort "github.com/yalue/onnxruntime_go"

	"opine/internal/native"
)

// runtimeStart guards ONNX Runtime's environment, of which a process has one.
var runtimeStart sync.Mutex

// startRuntime loads ONNX Runtime, unless the program has already. The GPU build is taken
// where it is installed, since it serves the CPU as well.
func startRuntime() error {
	runtimeStart.Lock()
	defer runtimeStart.Unlock()
	if ort.IsInitialized() {
		return nil
	}
	dir, err := native.RuntimeGPU.Find()
	if err != nil {
		if dir, err = native.Runtime.Find(); err != nil {
			return err
		}
	}
	library := "libonnxruntime.so"
	if runtime.GOOS == "darwin" {
		library = "libonnxruntime.dylib"
	}
	// The library sends telemetry unless this is set before it starts.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return err
	}
	ort.SetSharedLibraryPath(filepath.Join(dir, library))
	// Its errors come back as values, so its own log would only repeat them.
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return fmt.Errorf("load ONNX Runtime from %s: %w", dir, err)
	}
	return nil
}
