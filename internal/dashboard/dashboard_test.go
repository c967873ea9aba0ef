package dashboard

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/zap"

	"opine/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite openapi.json")

func routes() http.Handler { return New(Config{QueryTimeout: time.Minute}, nil, zap.NewNop()).routes() }

func TestTheDescriptionThatTheScriptsAreCheckedAgainstIsCurrent(t *testing.T) {
	response := httptest.NewRecorder()
	routes().ServeHTTP(response, httptest.NewRequest("GET", "/api/openapi.json", nil))
	var served bytes.Buffer
	testenv.Check(t, json.Indent(&served, response.Body.Bytes(), "", " "))
	if *update {
		testenv.Check(t, os.WriteFile("openapi.json", served.Bytes(), 0o644))
	}
	committed, err := os.ReadFile("openapi.json")
	if diff := cmp.Diff(string(committed), served.String()); err != nil || diff != "" {
		t.Errorf("%v\n%s\nTry: go test ./internal/dashboard -update", err, diff)
	}
}

func TestOnlyThoseWhoMayAreLetIn(t *testing.T) {
	loopback, open := &net.TCPAddr{IP: net.IPv6loopback}, &net.TCPAddr{IP: net.IPv4zero}
	if _, err := (Access{Hosts: []string{"example.com"}}).guard(open, nil); !errors.Is(err, ErrOpen) {
		t.Errorf("an open address without a login: %v", err)
	}
	proxy := func(addresses string) Access {
		return Access{
			TrustedHeader:  "X-User",
			TrustedProxies: []netip.Prefix{netip.MustParsePrefix(addresses)},
			Hosts:          []string{"Example.com"},
		}
	}
	const page = "GET http://localhost:8080/"
	for _, c := range []struct {
		access          Access
		address         net.Addr
		request, header string
		want            int
	}{
		{Access{}, loopback, page, "", 200},
		{Access{}, loopback, "GET http://[::1]:8080/static/main.js", "", 200},
		{Access{}, loopback, "GET http://example.com/", "", 403},
		{Access{}, loopback, "GET http://localhost.example.com/", "", 403},
		{Access{}, loopback, "GET http://192.0.2.9/", "", 403},
		{Access{}, loopback, "PUT http://localhost:8080/api/themes", "Origin: http://localhost:9999", 403},
		{Access{}, loopback, "POST http://localhost:8080/api/try", "Sec-Fetch-Site: cross-site", 403},
		{Access{}, loopback, "PUT http://localhost:8080/api/themes", "Origin: http://localhost:8080", 400},
		{Access{Password: "pw"}, open, page, "", 401},
		{Access{Password: "pw"}, loopback, page + "api/state", "Authorization: Basic YTpw", 401},
		{Access{Password: "pw"}, open, "GET http://192.0.2.9/", "Authorization: Basic YTpwdw==", 200},
		{Access{Password: "pw"}, open, "GET http://example.com/healthz", "", 200},
		{proxy("192.0.2.0/24"), open, "GET http://example.com/", "X-User: a", 200},
		{proxy("192.0.2.0/24"), open, page, "Authorization: Basic YTo=", 403},
		{proxy("10.0.0.0/8"), open, page, "X-User: a", 403},
		{Access{}, loopback, page + "api/overview?stars=6", "", 422},
		{Access{}, loopback, page + "api/overview?prodcut=a", "", 422},
		{Access{}, loopback, page + "api/compare?across=text", "", 422},
	} {
		guarded, err := c.access.guard(c.address, routes())
		testenv.Check(t, err)
		method, target, _ := strings.Cut(c.request, " ")
		// It comes from 192.0.2.1.
		request, response := httptest.NewRequest(method, target, nil), httptest.NewRecorder()
		if name, value, has := strings.Cut(c.header, ": "); has {
			request.Header.Set(name, value)
		}
		guarded.ServeHTTP(response, request)
		if response.Code != c.want || response.Header().Get("Content-Security-Policy") != contentPolicy {
			t.Errorf("%+v: %d %.100s", c, response.Code, response.Body)
		}
	}
}
