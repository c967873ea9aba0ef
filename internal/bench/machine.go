package bench

import (
	"runtime"
	"syscall"
	"time"

	"github.com/klauspost/cpuid/v2"

	"opine/infer"
	"opine/internal/probe"
)

// Machine says what the figures are of.
type Machine struct {
	Platform string `json:"platform"`
	CPU      string `json:"cpu"`
	// Cores are those that the process may use, within its container's limit.
	Cores   int          `json:"cores"`
	Device  infer.Device `json:"device"`
	Workers int          `json:"workers"`
	Bundle  string       `json:"bundle"`
}

func describeMachine(scorer *infer.Scorer, inside probe.Scorer, bundle *infer.Bundle) Machine {
	return Machine{
		Platform: runtime.GOOS + "/" + runtime.GOARCH, CPU: cpuid.CPU.BrandName, Cores: runtime.GOMAXPROCS(0),
		Device: scorer.Device(), Workers: inside.Workers(), Bundle: bundle.Name(),
	}
}

// usage returns this process's CPU time so far, and its peak of resident bytes.
func usage() (time.Duration, int64) {
	var u syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u) // It fails only on a wrong argument.
	if runtime.GOOS != "darwin" {
		u.Maxrss <<= 10
	}
	return time.Duration(u.Utime.Nano() + u.Stime.Nano()), u.Maxrss
}
