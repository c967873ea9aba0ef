package dashboard

import (
	"net/http"
	"strings"
)

// ownPath is where a dashboard of the made-up sample serves that of the user's own reviews. They are two databases,
// so no figure mixes them.
const ownPath = "/own"

// withOwn passes the requests below ownPath on to the dashboard that [Config.Own] gives.
func (s *Server) withOwn(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == ownPath+"/" && s.config.Own == nil: // A bookmark from the sample still finds the reviews.
			w.Header().Set("Location", "../?"+r.URL.RawQuery)
			w.WriteHeader(http.StatusSeeOther)
		case !strings.HasPrefix(r.URL.Path, ownPath+"/") || s.config.Own == nil:
			next.ServeHTTP(w, r)
		default:
			own, err := s.ownRoutes()
			if err != nil {
				http.Error(w, "Your own reviews cannot be opened: "+err.Error(), http.StatusServiceUnavailable)
				return
			}
			own.ServeHTTP(w, r)
		}
	})
}

// ownRoutes needs no guard of its own, since it is served behind this dashboard's.
func (s *Server) ownRoutes() (http.Handler, error) {
	s.ownMutex.Lock()
	defer s.ownMutex.Unlock()
	if s.own == nil {
		own, err := s.config.Own()
		if err != nil {
			return nil, err
		}
		own.beyondLoopback = s.beyondLoopback
		s.own = http.StripPrefix(ownPath, own.routes())
	}
	return s.own, nil
}
