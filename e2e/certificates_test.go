package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"testing"
	"time"

	"opine/internal/testenv"
)

// credential is a certificate and its key. file has the first, and both has the two.
type credential struct {
	certificate *x509.Certificate
	key         *ecdsa.PrivateKey
	file, both  string
}

func newAuthority(t testing.TB) credential { return credential{}.issue(t, testenv.Name()) }

// issue returns a credential for loopback. The zero credential issues authorities.
func (c credential) issue(t testing.TB, name string) credential {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testenv.Check(t, err)
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: name},
		IPAddresses:           []net.IP{net.IPv4(127, 0, 0, 1)},
		IsCA:                  c.key == nil,
		BasicConstraintsValid: true,
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().Add(time.Hour),
	}
	if c.key == nil {
		c.certificate, c.key = template, key
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, c.certificate, key.Public(), c.key)
	testenv.Check(t, err)
	certificate, err := x509.ParseCertificate(signed)
	testenv.Check(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	testenv.Check(t, err)
	public := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}))
	return credential{
		certificate, key, writeFile(t, public),
		writeFile(t, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))+public),
	}
}
