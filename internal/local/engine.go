package local

import (
	"fmt"
	"os"
	"runtime"

	"github.com/ebitengine/purego"
)

// engineCommand is the first argument of the child that is ClickHouse.
const engineCommand = "local-clickhouse-engine"

// ServeIfChild returns at once, unless this process is the child that Start made to be
// ClickHouse. Then it runs ClickHouse's embedded engine, and never returns.
func ServeIfChild() {
	if len(os.Args) < 3 || os.Args[1] != engineCommand {
		return
	}
	fmt.Fprintln(os.Stderr, "ClickHouse:", serveEngine(os.Args[2], os.Args[3:]))
	os.Exit(1)
}

func serveEngine(path string, args []string) error {
	library, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return err
	}
	var (
		setSignalHandlers func(enabled int32)
		query             func(count int32, args **byte) uintptr
		resultError       func(result uintptr) string
	)
	purego.RegisterLibFunc(&setSignalHandlers, library, "chdb_set_signal_handlers_enabled")
	purego.RegisterLibFunc(&query, library, "chdb_query_cmdline")
	purego.RegisterLibFunc(&resultError, library, "chdb_result_error")

	var pinner runtime.Pinner
	defer pinner.Unpin()
	var argv []*byte
	for _, arg := range append([]string{"clickhouse"}, args...) {
		first := &append([]byte(arg), 0)[0]
		pinner.Pin(first)
		argv = append(argv, first)
	}
	setSignalHandlers(0) // Its handlers would displace Go's.
	count := int32(len(argv))
	return fmt.Errorf("the engine stopped: %s", resultError(query(count, &append(argv, nil)[0])))
}
