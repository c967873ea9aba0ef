// Opine tells a business what its customers praise and complain about.
package main

import (
	"os"

	"opine/internal/cli"
	"opine/internal/local"
)

func main() {
	local.ServeIfChild()
	os.Exit(cli.Main(os.Args[1:]))
}
