package dashboard

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// ErrOpen means that an address beyond loopback has nothing to keep strangers out.
var ErrOpen = errors.New("is open to other machines, so it needs a login")

// Access says who may use the dashboard. With both a password and a header, either will do.
type Access struct {
	// Password is asked for by HTTP basic authentication, with any user name.
	Password string
	// TrustedHeader lets a request in if it has a value and comes from one of TrustedProxies.
	TrustedHeader  string
	TrustedProxies []netip.Prefix
	// Hosts are the names that a request may ask for, beside localhost and IP addresses. Any other
	// name could be that of a web site which points it here.
	Hosts []string
	Editing
}

func (a Access) guard(address net.Addr, next http.Handler) (http.Handler, error) {
	loopback := address.(*net.TCPAddr).IP.IsLoopback()
	if !loopback && !a.needsLogin() {
		return nil, fmt.Errorf("%s %w", address, ErrOpen)
	}
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy":      contentPolicy,
			"X-Content-Type-Options":       "nosniff",
			"Referrer-Policy":              "same-origin",
			"Cross-Origin-Resource-Policy": "same-origin",
			"Cache-Control":                "no-store",
		} {
			w.Header().Set(name, value)
		}
		switch {
		case r.URL.Path == "/healthz":
			fmt.Fprintln(w, "ok")
		case !a.knows(r.Host, loopback):
			http.Error(w, "The dashboard does not answer to this host name. Add it to --allowed-hosts.",
				http.StatusForbidden)
		case !a.needsLogin() || hasPassword(r, a.Password) || hasPassword(r, a.EditorPassword) || a.vouchedFor(r):
			next.ServeHTTP(w, r)
		case a.Password != "":
			askForPassword(w, "Log in with the dashboard's password, under any name.")
		default:
			http.Error(w, "Log in through the dashboard's proxy.", http.StatusForbidden)
		}
	}), nil
}

func askForPassword(w http.ResponseWriter, advice string) {
	w.Header().Set("WWW-Authenticate", `Basic realm="opine", charset="UTF-8"`)
	http.Error(w, advice, http.StatusUnauthorized)
}

func (a Access) needsLogin() bool { return a.Password != "" || a.TrustedHeader != "" }

func (a Access) knows(host string, loopback bool) bool {
	name := hostName(host)
	ip, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && (ip.IsLoopback() || !loopback) ||
		slices.ContainsFunc(a.Hosts, func(allowed string) bool { return hostName(allowed) == name })
}

func hostName(host string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: host}).Hostname(), "."))
}

func hasPassword(r *http.Request, wanted string) bool {
	_, password, _ := r.BasicAuth()
	given, right := sha256.Sum256([]byte(password)), sha256.Sum256([]byte(wanted))
	return wanted != "" && subtle.ConstantTimeCompare(given[:], right[:]) == 1
}

// userName is the one that the proxy vouches for, or else the one typed beside the password.
func (a Access) userName(r *http.Request) string {
	name, _, _ := r.BasicAuth()
	if a.vouchedFor(r) {
		name = r.Header.Get(a.TrustedHeader)
	}
	return fmt.Sprintf("%.200s", strings.ToValidUTF8(name, ""))
}

func (a Access) vouchedFor(r *http.Request) bool {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	return err == nil && a.TrustedHeader != "" && r.Header.Get(a.TrustedHeader) != "" &&
		slices.ContainsFunc(a.TrustedProxies, func(proxies netip.Prefix) bool {
			return proxies.Contains(peer.Addr().Unmap())
		})
}
