//go:build !linux

package local

import "syscall"

// childAttributes keeps Ctrl-C from a server, which must outlast the pipeline's draining.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true}
}
