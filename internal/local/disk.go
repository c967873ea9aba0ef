package local

import (
	"fmt"
	"syscall"

	"opine/internal/manual"
)

const (
	// failedWriteCode is the exit code of an engine that could not write. It is EX_IOERR of sysexits.h.
	failedWriteCode = 74
	// nearlyFull is so little room that a server's failure is put down to it.
	nearlyFull = 1 << 20
)

func diskIsFull(dir string) bool {
	var disk syscall.Statfs_t
	return syscall.Statfs(dir, &disk) == nil && disk.Bavail*uint64(disk.Bsize) < nearlyFull
}

func cannotWrite(who, dir string) error {
	return manual.See(manual.FullDisk, fmt.Errorf(
		"%s cannot write to %s, whose disk is full or failing. What was stored is safe\n"+
			"Try: free some space, and start again", who, dir))
}
