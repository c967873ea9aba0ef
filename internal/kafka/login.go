package kafka

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/aws/aws-msk-iam-sasl-signer-go/signer"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"opine/internal/manual"
)

// Login holds the settings of SASL.
type Login struct {
	// Mechanism is empty for none.
	Mechanism string
	// User and Password are also the id and secret of an OAuth client.
	User, Password string
	// TokenURL issues OAuth tokens, for Scopes. TokenFile holds one, and is read for each connection.
	TokenURL, TokenFile string
	Scopes              []string
	// Extensions go to the broker beside an OAuth token, each as NAME=VALUE. Confluent Cloud needs two.
	Extensions []string
	// Region is that of an Amazon MSK cluster.
	Region string
}

var errTokenRefused = errors.New("the OAuth login was refused")

// SendsSecret reports whether whoever reads the connection could log in too. Only SCRAM proves a password
// without sending it.
func (l Login) SendsSecret() bool {
	return l.Mechanism != "" && !strings.HasPrefix(strings.ToLower(l.Mechanism), "scram")
}

// TokenURLInClear reports whether the client's secret would leave this machine without TLS.
func (l Login) TokenURLInClear() bool {
	u, err := url.Parse(l.TokenURL)
	return err == nil && u.Scheme == "http" && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback()
}

// SASL checks the settings, and returns nil if they ask for none.
func (l Login) SASL() (sasl.Mechanism, error) {
	name := strings.ToLower(strings.ReplaceAll(l.Mechanism, "_", "-"))
	if (name == "plain" || strings.HasPrefix(name, "scram-") || l.TokenURL != "") &&
		(l.User == "" || l.Password == "") {
		return nil, errors.New("this login needs --kafka-user, and --kafka-password or --kafka-password-file")
	}
	if len(l.Extensions) > 0 && name != "oauthbearer" {
		return nil, errors.New("--kafka-sasl-extensions needs --kafka-sasl oauthbearer")
	}
	switch name {
	case "":
		if l.User+l.Password+l.TokenURL+l.TokenFile != "" {
			return nil, errors.New("a login is set for Kafka, but --kafka-sasl names no mechanism")
		}
		return nil, nil
	case "plain":
		return plain.Mechanism{Username: l.User, Password: l.Password}, nil
	case "scram-sha-256", "scram-sha-512":
		algorithm := scram.SHA256
		if name == "scram-sha-512" {
			algorithm = scram.SHA512
		}
		mechanism, err := scram.Mechanism(algorithm, l.User, l.Password)
		if err != nil { // The cause would quote the password.
			return nil, errors.New("the Kafka user or password has a character that SCRAM forbids")
		}
		return mechanism, nil
	case "oauthbearer":
		return l.oauth()
	case "aws-msk-iam":
		if l.Region == "" {
			return nil, errors.New("--kafka-sasl aws-msk-iam needs --kafka-aws-region")
		}
		return l.bearer(func(ctx context.Context) (string, error) {
			token, _, err := signer.GenerateAuthToken(ctx, l.Region)
			return token, err
		})
	}
	return nil, fmt.Errorf(
		"--kafka-sasl must be plain, scram-sha-256, scram-sha-512, oauthbearer or aws-msk-iam, not %q", l.Mechanism)
}

func (l Login) oauth() (sasl.Mechanism, error) {
	if (l.TokenURL == "") == (l.TokenFile == "") {
		return nil, errors.New("--kafka-sasl oauthbearer needs one of --kafka-token-url and --kafka-token-file")
	}
	if l.TokenFile != "" {
		return l.bearer(func(context.Context) (string, error) {
			token, err := os.ReadFile(l.TokenFile)
			return strings.TrimSpace(string(token)), err
		})
	}
	client := clientcredentials.Config{
		ClientID: l.User, ClientSecret: l.Password, TokenURL: l.TokenURL, Scopes: l.Scopes,
	}
	tokens := client.TokenSource(context.WithValue(context.Background(), oauth2.HTTPClient,
		&http.Client{Timeout: requestTimeout}))
	return l.bearer(func(context.Context) (string, error) {
		token, err := tokens.Token()
		// An answer's body is left out, since it may repeat the secret.
		if answer, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
			err = fmt.Errorf("--kafka-token-url answers %d %s",
				answer.Response.StatusCode, http.StatusText(answer.Response.StatusCode))
			if code := answer.Response.StatusCode; code < http.StatusInternalServerError &&
				code != http.StatusTooManyRequests {
				err = fmt.Errorf("%w: %w", errTokenRefused, err)
			}
		}
		if err != nil {
			return "", err
		}
		return token.AccessToken, nil
	})
}

// extension is the form that RFC 7628 allows.
var extension = regexp.MustCompile(`^[A-Za-z]+=[ -~]+$`)

func (l Login) bearer(token func(context.Context) (string, error)) (sasl.Mechanism, error) {
	b := bearer{token: token}
	for i, pair := range l.Extensions {
		if !extension.MatchString(pair) || strings.HasPrefix(pair, "auth=") {
			return nil, fmt.Errorf("item %d of --kafka-sasl-extensions must be like logicalCluster=lkc-123, "+
				"with a name of letters alone that is not auth", i+1)
		}
		b.extensions += pair + "\x01"
	}
	return b, nil
}

// bearer is OAUTHBEARER (RFC 7628), which kafka-go lacks.
type bearer struct {
	token      func(context.Context) (string, error)
	extensions string
}

func (bearer) Name() string { return "OAUTHBEARER" }

func (b bearer) Start(ctx context.Context) (sasl.StateMachine, []byte, error) {
	token, err := b.token(ctx)
	if err != nil {
		return nil, nil, fmt.Errorf("get a token: %w", err)
	}
	return b, []byte("n,,\x01auth=Bearer " + token + "\x01" + b.extensions + "\x01"), nil
}

func (bearer) Next(_ context.Context, challenge []byte) (done bool, response []byte, err error) {
	if len(challenge) > 0 {
		return false, nil, fmt.Errorf("%w: the broker answers %.200s", errTokenRefused, challenge)
	}
	return true, nil, nil
}

// Refused reports whether err comes from a wrong certificate, login or permission, which waiting will not mend.
func Refused(err error) bool { return remedy(err) != "" }

// Outage reports whether err is one that Kafka says will pass.
func Outage(err error) bool {
	code, answered := errors.AsType[kafkago.Error](err)
	return answered && code.Temporary()
}

func remedy(err error) string {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	alert, failed := errors.AsType[*net.OpError](err)
	switch {
	case untrusted:
		return "name the brokers' authority with --kafka-ca, and their hosts as the certificates do"
	case notTLS:
		return "a listener that has TLS, or --kafka-tls=false and no certificate flag"
	case failed && alert.Op == "remote error":
		return "a certificate that the broker trusts, in --kafka-cert and --kafka-key"
	case errors.Is(err, kafkago.SASLAuthenticationFailed), errors.Is(err, errTokenRefused):
		return "check --kafka-user and the password, or the token and --kafka-sasl-extensions"
	case errors.Is(err, kafkago.UnsupportedSASLMechanism), errors.Is(err, kafkago.IllegalSASLState):
		return "set --kafka-sasl to a mechanism that this listener has"
	case errors.Is(err, kafkago.TopicAuthorizationFailed), errors.Is(err, kafkago.GroupAuthorizationFailed):
		return "give the login the ACLs that opine needs"
	}
	return ""
}

// advise adds what to try. A broker that wants TLS or a login only hangs up, as one that restarts does.
func (c Cluster) advise(err error) error {
	advice := remedy(err)
	if advice == "" && hungUp(err) {
		advice = "the broker hung up: check that --kafka-tls, " +
			"--kafka-cert and --kafka-sasl are what its listener expects"
		if c.TLS != nil && c.SASL != nil {
			advice += ". A login in plain text needs --kafka-tls=false"
		}
	}
	if advice != "" {
		return manual.See(manual.KafkaLogin, fmt.Errorf("%w\nTry: %s", err, advice))
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		return manual.See(manual.KafkaUnreachable,
			fmt.Errorf("%w\nTry: check that Kafka runs, and the hosts and ports in --brokers", err))
	}
	return err
}
