// Package dashboard serves the web page and its JSON API.
package dashboard

import (
	"context"
	"embed"
	"errors"
	"html/template"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"opine/infer"
	"opine/internal/importing"
	"opine/internal/insight"
	"opine/internal/kafka"
	"opine/internal/problems"
	"opine/internal/store"
)

var (
	//go:embed web/index.html web/static
	web  embed.FS
	page = template.Must(template.ParseFS(web, "web/index.html"))
)

// Config says how to serve.
type Config struct {
	Access
	// QueryTimeout ends a request's queries, in ClickHouse too.
	QueryTimeout time.Duration
	// Infer is for sentences that a reader tries.
	Infer infer.Config
	// Kafka returns a client for a topic. Where it is nil, the page shows no lag.
	Kafka func(topic string) (*kafka.Client, error)
	// Topic is where uploads go.
	Topic string
	// Own is set if the database holds the made-up sample. It returns the dashboard of the user's own reviews,
	// and is called when that is first asked for.
	Own func() (*Server, error)
}

// Server shows one database, which need not exist yet.
type Server struct {
	config   Config
	db       *store.DB
	reader   insight.Reader
	model    *model
	embedder *problems.Embedder
	log      *zap.Logger
	// turns holds a token for each request that is being answered.
	turns chan struct{}
	// harmless has the routes that change nothing, though their method is not GET.
	harmless map[string]bool
	// beyondLoopback is set if other machines can reach the address itself.
	beyondLoopback bool
	uploads        *importing.Uploads

	ownMutex sync.Mutex
	own      http.Handler
}

// New starts nothing. The caller must close the server.
func New(config Config, db *store.DB, log *zap.Logger) *Server {
	return &Server{
		config: config, db: db, reader: insight.New(db), model: &model{db: db, config: config.Infer}, log: log,
		turns: make(chan struct{}, mostAtOnce), harmless: map[string]bool{}, embedder: problems.NewEmbedder(db),
		uploads: importing.NewUploads(db, config.Topic, config.Kafka, log),
	}
}

// Close interrupts the imports that are being sent, removes the uploads and releases the model.
func (s *Server) Close() {
	s.uploads.Close()
	s.model.close()
	s.embedder.Close()
}

// Run serves until ctx ends, and closes the listener. It calls ready once it accepts the address.
func (s *Server) Run(ctx context.Context, listener net.Listener, ready func()) error {
	guarded, err := s.handler(listener.Addr())
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	server := &http.Server{
		Handler: guarded, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, ErrorLog: zap.NewStdLog(s.log),
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	ready()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// handler serves at an address, to those who may come in.
func (s *Server) handler(address net.Addr) (http.Handler, error) {
	s.beyondLoopback = !address.(*net.TCPAddr).IP.IsLoopback()
	return s.config.guard(address, s.withOwn(s.routes()))
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	s.api(mux)
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		_ = page.Execute(w, strings.Join(r.URL.Query()["product"], ", ")) // It fails only where the reader has gone.
	})
	mux.HandleFunc("GET /login", logIn)
	mux.HandleFunc("GET /static/", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, web, "web"+r.URL.Path)
	})
	checked := s.onlyEditorsChange(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), s.config.QueryTimeout)
		defer cancel()
		checked.ServeHTTP(w, r.WithContext(ctx))
	})
}
