package bench

import (
	"runtime"
	"syscall"
	"time"

	"github.com/klauspost/cpuid/v2"
	"github.com/prometheus/procfs"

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

func usage() (u syscall.Rusage) {
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u) // It fails only on a wrong argument.
	return u
}

// cpuTime is this process's so far.
func cpuTime() time.Duration {
	u := usage()
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}

// peakMemory is in resident bytes. On Linux, getrusage would give the parent's peak if that is higher.
func peakMemory() (int64, error) {
	if runtime.GOOS != "linux" {
		return usage().Maxrss, nil
	}
	self, err := procfs.Self()
	if err != nil {
		return 0, err
	}
	status, err := self.NewStatus()
	return int64(status.VmHWM), err
}
