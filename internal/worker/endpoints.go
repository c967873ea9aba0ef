package worker

import (
	"fmt"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"opine/internal/ops"
	"opine/internal/pipeline"
)

// endpoints serves a worker's /metrics, /healthz and /readyz.
type endpoints struct {
	*http.Server
	// address is the one in use, with its port.
	address string
}

// serve starts on an address as [ops.Listen] takes it, and goes on until Close.
func serve(address string, monitor *pipeline.Monitor, profiling bool) (endpoints, error) {
	listener, err := ops.Listen(address)
	if err != nil {
		return endpoints{}, err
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
	return endpoints{Server: server, address: listener.Addr().String()}, nil
}
