package local

import (
	"fmt"
	"runtime"

	"github.com/ebitengine/purego"
)

// serveEngine runs ClickHouse's embedded engine, and returns only if that fails.
func serveEngine(path string, args []string) error {
	exitAtFailedWrite()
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
