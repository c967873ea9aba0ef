package infer

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	ort "github.com/yalue/onnxruntime_go"

	"opine/internal/native"
)

// Device says where the model runs: "auto", "cpu", "cuda" or "cuda:N". The zero value is "auto".
//
// Auto takes CUDA when it works and otherwise the CPU. CUDA never falls back.
type Device string

const (
	deviceAuto Device = "auto"
	deviceCPU  Device = "cpu"
)

// Validate reports whether d is spelt as a device. It does not look for one.
func (d Device) Validate() error {
	if _, cuda := d.gpu(); !cuda && d != "" && d != deviceAuto && d != deviceCPU {
		return fmt.Errorf("device must be auto, cpu, cuda or cuda:N, not %q", string(d))
	}
	return nil
}

// gpu returns the index of the GPU that d names, if it names one.
func (d Device) gpu() (index int, ok bool) {
	if d == "cuda" {
		return 0, true
	}
	number, ok := strings.CutPrefix(string(d), "cuda:")
	n, err := strconv.ParseUint(number, 10, 16)
	return int(n), ok && err == nil
}

// useCUDA makes a session run on one GPU, within memory bytes of it.
func useCUDA(options *ort.SessionOptions, gpu int, memory int64) error {
	cuda, err := ort.NewCUDAProviderOptions()
	if err != nil {
		if _, missing := native.RuntimeGPU.Find(); missing != nil {
			return errors.New(
				"ONNX Runtime's CUDA provider is not installed (make cuda fetches it, and the -cuda archive has it)")
		}
		return err
	}
	defer cuda.Destroy()
	err = cuda.Update(map[string]string{
		"device_id":     strconv.Itoa(gpu),
		"gpu_mem_limit": strconv.FormatInt(memory, 10),
		// The default search runs every algorithm for every shape.
		"cudnn_conv_algo_search": "HEURISTIC",
		// The default doubles the arena each time, and so reaches the limit with memory to spare.
		"arena_extend_strategy": "kSameAsRequested",
	})
	if err != nil {
		return err
	}
	return options.AppendExecutionProviderCUDA(cuda)
}
