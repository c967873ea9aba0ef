package dashboard

import (
	"context"
	"encoding/json"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// Editing says which of those who are let in may change anything. With the zero value all may.
type Editing struct {
	// EditorPassword lets in an editor. Whoever comes with [Access.Password] then only reads.
	EditorPassword string
	// Editors are values of [Access.TrustedHeader]. Whoever comes with another then only reads.
	Editors []string
	// ReadOnly makes everyone a reader.
	ReadOnly bool
	// AllowImports lets editors import, and undo imports, where other machines can reach the dashboard.
	AllowImports bool
}

// User is who sent a request, and what they may do.
type User struct {
	Name      string `json:"name" doc:"Empty where there is no login"`
	MayEdit   bool   `json:"may_edit" doc:"If not, every request that would change something gets status 403"`
	MayImport bool   `json:"may_import" doc:"Whether the user may import files and undo imports"`
	MayLogIn  bool   `json:"may_log_in" doc:"Set for a reader who can become an editor at /login, with a password"`
	Sample    bool   `json:"sample" doc:"Set if the reviews are the made-up ones of opine demo. The user's own are at own/"`
}

type userKey struct{}

// user returns the sender of the request that ctx belongs to.
func user(ctx context.Context) User {
	u, _ := ctx.Value(userKey{}).(User)
	return u
}

// identify is for a request that [Access.guard] has let in.
func (s *Server) identify(r *http.Request) User {
	a := s.config.Access
	isNamed := func(editor string) bool { return strings.EqualFold(editor, r.Header.Get(a.TrustedHeader)) }
	u := User{Name: a.userName(r), Sample: s.config.Own != nil}
	u.MayEdit = !a.ReadOnly && (a.EditorPassword == "" && len(a.Editors) == 0 ||
		hasPassword(r, a.EditorPassword) || a.vouchedFor(r) && slices.ContainsFunc(a.Editors, isNamed))
	u.MayImport = u.MayEdit && (a.AllowImports || !s.beyondLoopback && !a.behindProxy(r))
	u.MayLogIn = !u.MayEdit && !a.ReadOnly && a.EditorPassword != ""
	return u
}

// behindProxy reports whether anything says that other machines reach a loopback address through a proxy.
func (a Access) behindProxy(r *http.Request) bool {
	elsewhere := func(host string) bool {
		ip, err := netip.ParseAddr(hostName(host))
		return hostName(host) != "localhost" && (err != nil || !ip.IsLoopback())
	}
	forwarded := func(header string) bool { return r.Header.Get(header) != "" }
	return a.TrustedHeader != "" || slices.ContainsFunc(a.Hosts, elsewhere) ||
		slices.ContainsFunc([]string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-Ip", "Via"}, forwarded)
}

// onlyEditorsChange tells each route its [user], and refuses a reader every method but GET and HEAD.
// So a new route that changes something is safe with no work. One that does not can use [api.changesNothing].
func (s *Server) onlyEditorsChange(mux *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		u := s.identify(r)
		_, pattern := mux.Handler(r)
		if u.MayEdit || r.Method == http.MethodGet || r.Method == http.MethodHead || s.harmless[pattern] {
			mux.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), userKey{}, u)))
			return
		}
		w.Header().Set("Content-Type", "application/problem+json")
		w.WriteHeader(http.StatusForbidden)
		// It fails only where the reader has gone.
		_ = json.NewEncoder(w).Encode(huma.Error403Forbidden("only an editor may change that, and you are a reader"))
	})
}

// changesNothing opens a route such as "POST /api/try" to readers, and returns its pattern.
func (a api) changesNothing(pattern string) string {
	a.harmless[pattern] = true
	return pattern
}

func (a api) user() {
	// It waits for no turn, since the page shows nothing until it has the answer.
	huma.Register(a.huma, operation("GET /api/user", "Who is asking, and what they may do"),
		func(ctx context.Context, _ *struct{}) (*struct{ Body User }, error) {
			return &struct{ Body User }{user(ctx)}, nil
		})
}

// logIn makes a browser ask for the editors' password, also one that has been let in as a reader.
func logIn(w http.ResponseWriter, r *http.Request) {
	if user(r.Context()).MayLogIn {
		askForPassword(w, "Log in with the editors' password, under your name. To go on reading, go back.")
		return
	}
	w.Header().Set("Location", "./") // http.Redirect would drop the path that a proxy serves the page under.
	w.WriteHeader(http.StatusSeeOther)
}
