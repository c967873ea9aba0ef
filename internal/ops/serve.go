package ops

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/http/pprof"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"opine/internal/pipeline"
)

// Endpoints serves a worker's /metrics, /healthz and /readyz.
type Endpoints struct {
	*http.Server
	// Address is the one in use, with its port.
	Address string
}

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

// Serve starts on an address as Listen takes it, and goes on until Close.
func Serve(address string, monitor *pipeline.Monitor, profiling bool) (Endpoints, error) {
	listener, err := Listen(address)
	if err != nil {
		return Endpoints{}, err
	}
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(monitor.Registry, promhttp.HandlerOpts{}))
	// A restart mends no outage, and a worker ends itself when its device fails. So answering is health.
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	routes.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if err := monitor.Ready(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	if profiling { // Without pprof's cmdline, which may hold a password.
		routes.HandleFunc("GET /debug/pprof/", pprof.Index)
		routes.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
		routes.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	}
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // It retries what can pass, and ends with Close.
	return Endpoints{Server: server, Address: listener.Addr().String()}, nil
}
