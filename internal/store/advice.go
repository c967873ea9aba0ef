package store

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"

	"opine/internal/manual"
)

// advise adds what to try to an error of connecting or logging in. It returns any other error as it is.
func advise(err error) error {
	try := func(place manual.Place, advice string) error {
		return manual.See(place, fmt.Errorf("%w\nTry: %s", err, advice))
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	failure, failed := errors.AsType[*net.OpError](err)
	switch {
	case untrusted:
		return try(manual.ClickHouseLogin,
			"name the server's authority with --clickhouse-ca, and its host as the certificate does")
	case failed && failure.Op == "remote error":
		return try(manual.ClickHouseLogin,
			"a certificate that the server trusts, in --clickhouse-cert and --clickhouse-key")
	case failed && failure.Op == "dial":
		return try(manual.ClickHouseUnreachable, "check that ClickHouse runs, and the host and port in --clickhouse")
	case hasCode(err, loginFailed):
		return try(manual.ClickHouseLogin, "check the user in --clickhouse, and the password")
	}
	return err
}
