package dashboard

import (
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"opine/internal/testenv"
)

// ask sends a request such as "GET /api/user" from 192.0.2.1, with a password or a header if one is given.
func ask(t *testing.T, access Access, open bool, request, login string) *httptest.ResponseRecorder {
	t.Helper()
	address := &net.TCPAddr{IP: net.IPv6loopback}
	if open {
		address.IP = net.IPv4zero
	}
	handler, err := New(Config{Access: access, QueryTimeout: time.Minute}, nil, zap.NewNop()).handler(address)
	testenv.Check(t, err)
	method, path, _ := strings.Cut(request, " ")
	r, response := httptest.NewRequest(method, "http://localhost"+path, nil), httptest.NewRecorder()
	if name, value, isHeader := strings.Cut(login, ": "); isHeader {
		r.Header.Set(name, value)
	} else if name, password, has := strings.Cut(login, "/"); has {
		r.SetBasicAuth(name, password)
	}
	handler.ServeHTTP(response, r)
	return response
}

func TestEachLoginMayDoWhatTheSettingsSay(t *testing.T) {
	two := Access{Password: "r", Editing: Editing{EditorPassword: "e"}}
	proxy := Access{
		Password: "r", TrustedHeader: "X-User", TrustedProxies: []netip.Prefix{netip.MustParsePrefix("192.0.2.0/24")},
		Editing: Editing{Editors: []string{"Kim"}},
	}
	importing := two
	importing.AllowImports = true
	for name, c := range map[string]struct {
		access Access
		open   bool
		login  string
		want   User
	}{
		"one's own machine":  {Access{Hosts: []string{"127.0.0.1"}}, false, "", User{MayEdit: true, MayImport: true}},
		"a silent proxy":     {Access{Hosts: []string{"example.com"}}, false, "", User{MayEdit: true}},
		"a forwarding proxy": {Access{}, false, "X-Forwarded-For: 192.0.2.7", User{MayEdit: true}},
		"read only":          {Access{Editing: Editing{ReadOnly: true, AllowImports: true}}, false, "", User{}},
		"the only password":  {Access{Password: "r"}, true, "lee/r", User{Name: "lee", MayEdit: true}},
		"no login yet":       {Access{Editing: two.Editing}, false, "", User{MayLogIn: true}},
		"readers' password":  {importing, true, "lee/r", User{Name: "lee", MayLogIn: true}},
		"editors' password":  {two, true, "kim/e", User{Name: "kim", MayEdit: true}},
		"imports allowed":    {importing, true, "kim/e", User{Name: "kim", MayEdit: true, MayImport: true}},
		"a named editor":     {proxy, false, "X-User: kim", User{Name: "kim", MayEdit: true}},
		"another name":       {proxy, true, "X-User: lee", User{Name: "lee"}},
		"a name only typed":  {proxy, true, "kim/r", User{Name: "kim"}},
	} {
		var got User
		if err := json.Unmarshal(ask(t, c.access, c.open, "GET /api/user", c.login).Body.Bytes(), &got); got != c.want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	for login, want := range map[string]int{"lee/r": http.StatusUnauthorized, "kim/e": http.StatusSeeOther} {
		if got := ask(t, two, true, "GET /login", login).Code; got != want {
			t.Errorf("logging in as %s: status %d", login, got)
		}
	}
}

func TestAReaderIsRefusedEveryRouteThatChangesSomething(t *testing.T) {
	reader := Access{Editing: Editing{ReadOnly: true}}
	var description struct{ Paths map[string]map[string]any }
	testenv.Check(t, json.Unmarshal(ask(t, reader, false, "GET /api/openapi.json", "").Body.Bytes(), &description))
	server := New(Config{}, nil, zap.NewNop())
	server.routes()
	refused := 0
	for path, methods := range description.Paths {
		for method := range methods {
			pattern := strings.ToUpper(method) + " " + path
			if method == "get" || server.harmless[pattern] {
				continue
			}
			request := regexp.MustCompile(`{\w+}`).ReplaceAllString(pattern, "x")
			if got := ask(t, reader, false, request, ""); got.Code != http.StatusForbidden {
				t.Errorf("%s: status %d", pattern, got.Code)
			}
			refused++
		}
	}
	if got := ask(t, reader, false, "POST /api/try", "").Code; refused < 3 || got != http.StatusBadRequest {
		t.Errorf("%d routes were refused, and trying no text gave status %d", refused, got)
	}
}
