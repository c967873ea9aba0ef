//go:build !linux

package local

// exitAtFailedWrite has nothing to guard, since the embedded engine is installed only on Linux.
func exitAtFailedWrite() {}
