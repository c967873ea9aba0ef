package local

/*
#include <errno.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int exit_code;

static void exit_at_failed_write(int code) { exit_code = code; }

// This takes the place of the C library's write, also in the libraries that the program loads.
ssize_t write(int fd, const void *bytes, size_t count) {
	ssize_t written = syscall(SYS_write, fd, bytes, count);
	int cause = errno;
	if (written < 0 && exit_code && (cause == ENOSPC || cause == EDQUOT || cause == EFBIG || cause == EIO)) {
		struct stat file;
		if (fstat(fd, &file) == 0 && S_ISREG(file.st_mode)) {
			_exit(exit_code);
		}
	}
	errno = cause;
	return written;
}
*/
import "C"

import (
	"os/signal"
	"syscall"
)

// exitAtFailedWrite ends this process when C code cannot write to a file, as on a full disk.
//
// The embedded engine ignores such a failure. It would confirm an insert that it had not stored, or
// replace a table's definition with an empty file. A sudden end, in contrast, loses nothing that it confirmed.
func exitAtFailedWrite() {
	signal.Ignore(syscall.SIGXFSZ) // A limit on the size of files then fails a write too.
	C.exit_at_failed_write(failedWriteCode)
}
