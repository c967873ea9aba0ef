package e2e

import (
	"bytes"
	"net"
	"sync"
	"sync/atomic"
	"testing"

	"opine/internal/testenv"
)

// expired marks one of a proxy's connections that is closed at its next request.
const expired = "expired"

// proxy stands between workers and one server, and breaks their connections on demand.
type proxy struct {
	net.Listener
	// stall is held for writing while nothing may pass.
	stall sync.RWMutex
	// lose is set until the reply to one insert of reviews has been lost.
	lose  atomic.Bool
	conns sync.Map
}

func listen(t testing.TB) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Check(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener
}

// freePorts returns ports that nothing listens on.
func freePorts(t testing.TB, n int) []int {
	ports, err := testenv.FreePorts(n)
	testenv.Check(t, err)
	return ports
}

func newProxy(t testing.TB, listener net.Listener, server string) *proxy {
	p := &proxy{Listener: listener}
	t.Cleanup(p.cut)
	go func() {
		for {
			client, err := p.Accept()
			if err != nil {
				return
			}
			go p.serve(client, server)
		}
	}()
	return p
}

func (p *proxy) address() string { return p.Addr().String() }

func (p *proxy) cut() {
	p.conns.Range(func(conn, _ any) bool {
		conn.(net.Conn).Close()
		return true
	})
}

func (p *proxy) serve(client net.Conn, address string) {
	p.conns.Store(client, nil)
	defer p.conns.Delete(client)
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	// An insert in ClickHouse's protocol is the query, the server's list of columns, the rows, and the reply.
	const idle, asked, described, sent = 0, 1, 2, 3
	var step atomic.Int32
	go p.pipe(client, server, func(data []byte) bool {
		if state, _ := p.conns.Load(client); state == expired {
			return false
		}
		if p.lose.Load() && bytes.Contains(data, []byte("INSERT INTO review_rows")) {
			step.Store(asked)
		}
		step.CompareAndSwap(described, sent)
		return true
	})
	p.pipe(server, client, func([]byte) bool {
		step.CompareAndSwap(asked, described)
		return !step.CompareAndSwap(sent, idle) || !p.lose.Swap(false)
	})
}

func (p *proxy) pipe(from, to net.Conn, pass func([]byte) bool) {
	defer from.Close()
	defer to.Close()
	for buffer := make([]byte, 64<<10); ; {
		n, err := from.Read(buffer)
		p.stall.RLock()
		ok := err == nil && pass(buffer[:n])
		p.stall.RUnlock()
		if !ok {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}
