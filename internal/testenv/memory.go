package testenv

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// Resident returns the bytes of a Linux process's VmRSS, or of VmHWM, which is their peak.
func Resident(t testing.TB, pid int, field string) (bytes int) {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	Check(t, err)
	_, value, _ := strings.Cut(string(status), field+":")
	_, err = fmt.Sscan(value, &bytes)
	Check(t, err)
	return bytes << 10
}
