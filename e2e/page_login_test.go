package e2e

import (
	"crypto/sha256"
	"encoding/base64"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"opine/internal/insight/insighttest"
	"opine/internal/testenv"
)

// tlsProxy serves each dashboard under its path, as a company's proxy would. Under /sso/ it says that the
// reader is whoever the cookie "user" names.
func tlsProxy(t *testing.T, homes map[string]string) *httptest.Server {
	routes := http.NewServeMux()
	for path, home := range homes {
		target, err := url.Parse(home)
		testenv.Check(t, err)
		routes.Handle(path, http.StripPrefix(strings.TrimSuffix(path, "/"), &httputil.ReverseProxy{
			ErrorLog: log.New(io.Discard, "", 0), // It would report each request that the page abandons.
			Rewrite: func(r *httputil.ProxyRequest) {
				r.SetURL(target)
				r.SetXForwarded()
				r.Out.Host = r.In.Host
				r.Out.Header.Del("X-Forwarded-User")
				if user, err := r.In.Cookie("user"); err == nil {
					r.Out.Header.Set("X-Forwarded-User", user.Value)
				}
			},
		}))
	}
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/favicon.ico" {
			t.Errorf("%s lies outside the dashboard's path", r.URL)
		}
		http.NotFound(w, r)
	})
	server := httptest.NewTLSServer(routes)
	t.Cleanup(server.Close)
	return server
}

func TestBothLoginsWorkBehindATLSProxyWithAPathPrefix(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--dashboard-password", "sesame", "--editor-password-file", writeFile(t, "quill"))
	s.store(t, times(3, insighttest.Review{Says: "Bad zip.", Stars: 1, Day: "2026-05-01"})...)
	proxy := tlsProxy(t, map[string]string{
		"/tools/reviews/": s.home,
		"/sso/": dashboardOf(t, s.start(t, "dashboard", "--listen", "0", "--trusted-header", "X-Forwarded-User",
			"--trusted-proxies", "127.0.0.1", "--editors", "kim")),
	})
	as := func(login string) string {
		return strings.Replace(proxy.URL, "://", "://"+login+"@", 1) + "/tools/reviews/"
	}
	for address, want := range map[string]int{
		proxy.URL + "/tools/reviews/":            http.StatusUnauthorized,
		proxy.URL + "/tools/reviews/api/reviews": http.StatusUnauthorized,
		proxy.URL + "/tools/reviews/healthz":     http.StatusOK,
		proxy.URL + "/sso/api/reviews":           http.StatusForbidden,
		as("lee:wrong"):                          http.StatusUnauthorized,
		as("lee:sesame") + "login":               http.StatusUnauthorized,
		as("kim:quill") + "login":                http.StatusOK,
	} {
		response, err := proxy.Client().Get(address)
		testenv.Check(t, err)
		response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("%s: %s, want %d", address, response.Status, want)
		}
	}

	key := sha256.Sum256(proxy.Certificate().RawSubjectPublicKeyInfo)
	b := newBrowser(t, chromedp.Flag("ignore-certificate-errors-spki-list", base64.StdEncoding.EncodeToString(key[:])))
	readAndEdit := func(home, theme string) {
		t.Helper()
		b.open(home + "?page=overview&by=aspect")
		b.click("#subjects tbody .side.negative a")
		b.shows("#found h2", "3 reviews")
		b.click("nav [href*=themes]")
		b.enter(`[aria-label="New theme"]`, theme)
		b.until(element(".theme[aria-label=" + theme + "]"))
	}
	b.open(as("lee:sesame") + "?page=reviews")
	b.shows(".role", "Log in to edit")
	if rows := b.export("#found", "reviews.csv"); len(rows) != 4 {
		t.Errorf("the export has %d rows", len(rows))
	}
	readAndEdit(as("kim:quill"), "Zips")

	b.eval(`document.cookie = "user=lee; path=/sso/"`)
	b.open(proxy.URL + "/sso/")
	b.shows(".role", "Read only")
	b.eval(`document.cookie = "user=kim; path=/sso/"`)
	readAndEdit(proxy.URL+"/sso/", "Hoods")
}
