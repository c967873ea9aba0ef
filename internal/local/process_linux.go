package local

import "syscall"

// childAttributes keeps Ctrl-C from a server, which must outlast the pipeline's draining, and
// ends it if opine is killed.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
