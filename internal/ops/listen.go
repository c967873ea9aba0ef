package ops

import (
	"cmp"
	"fmt"
	"net"
	"strings"
)

// Listen takes an address such as 9464, :9464 or 0.0.0.0:9464. Without a host it takes loopback.
func Listen(address string) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	var listener net.Listener
	if err == nil {
		listener, err = net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	}
	if err != nil {
		return nil, fmt.Errorf("--listen: %w\nTry: --listen with a free port, such as 8081, or HOST:PORT", err)
	}
	return listener, nil
}
