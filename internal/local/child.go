package local

import (
	"fmt"
	"os"
)

// The first arguments of the children that are this program again.
const (
	engineCommand = "local-clickhouse-engine"
	brokerCommand = "local-embedded-broker"
)

// ServeIfChild returns at once, unless this process is a child that Start made to be a server.
// Then it is that server, and never returns.
func ServeIfChild() {
	if len(os.Args) < 3 {
		return
	}
	var err error
	switch os.Args[1] {
	case engineCommand:
		err = serveEngine(os.Args[2], os.Args[3:])
	case brokerCommand:
		err = serveBroker(os.Args[2], os.Args[len(os.Args)-1])
	default:
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
	os.Exit(0)
}
