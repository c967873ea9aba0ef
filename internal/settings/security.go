package settings

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"opine/internal/kafka"
)

// security holds the certificates and logins of the user's servers.
type security struct {
	kafkaTLS                    bool
	kafkaFiles, clickHouseFiles certificateFiles
	login                       kafka.Login
	scopes, extensions          string
	kafkaPasswordFile           string
	clickHousePasswordFile      string
}

func (s *security) declareSecurity(flags *pflag.FlagSet) {
	flags.BoolVar(&s.kafkaTLS, "kafka-tls", false,
		"connect to Kafka by TLS; it is on with any certificate flag, and by default with any login but SCRAM")
	s.kafkaFiles.declare(flags, "kafka", "Kafka")
	flags.StringVar(&s.login.Mechanism, "kafka-sasl", "",
		"how to log in to Kafka: plain, scram-sha-256, scram-sha-512, oauthbearer or aws-msk-iam")
	flags.StringVar(&s.login.User, "kafka-user", "", "SASL user, or OAuth client id")
	flags.StringVar(&s.login.Password, "kafka-password", "", "SASL password, or OAuth client secret")
	flags.StringVar(&s.kafkaPasswordFile, "kafka-password-file", "", "`FILE` that holds the --kafka-password")
	flags.StringVar(&s.login.TokenURL, "kafka-token-url", "", "`URL` that issues OAuth tokens for client credentials")
	flags.StringVar(&s.scopes, "kafka-token-scope", "",
		"OAuth scopes to ask --kafka-token-url for, with commas between")
	flags.StringVar(&s.login.TokenFile, "kafka-token-file", "", "`FILE` of an OAuth token, read for each connection")
	flags.StringVar(&s.extensions, "kafka-sasl-extensions", "",
		"`NAME=VALUE` pairs to send with an OAuth token, with commas between")
	flags.StringVar(&s.login.Region, "kafka-aws-region", "", "`REGION` of an Amazon MSK cluster")
	s.clickHouseFiles.declare(flags, "clickhouse", "ClickHouse")
	flags.StringVar(&s.clickHousePasswordFile, "clickhouse-password-file", "",
		"`FILE` that holds the password of the user in --clickhouse")
}

// secureCluster adds the login and the certificates to the brokers.
func (s *Settings) secureCluster(brokers []string) (cluster kafka.Cluster, err error) {
	cluster.Brokers = brokers
	login := s.login
	login.Scopes, login.Extensions = SplitList(s.scopes), SplitList(s.extensions)
	if s.kafkaPasswordFile != "" {
		if login.Password, err = ReadSecret("--kafka-password-file", s.kafkaPasswordFile); err != nil {
			return cluster, err
		}
	}
	if cluster.SASL, err = login.SASL(); err != nil {
		return cluster, err
	}
	plainText := !s.kafkaTLS && s.origins["kafka-tls"] != ""
	if !plainText && login.TokenURLInClear() {
		return cluster, errors.New("--kafka-token-url would get the client's secret without TLS\n" +
			"Try: an https URL, or --kafka-tls=false to allow plain text")
	}
	cluster.TLS, err = s.kafkaFiles.load("--kafka")
	if cluster.TLS == nil && (s.kafkaTLS || login.SendsSecret() && !plainText) {
		cluster.TLS = &tls.Config{}
	}
	return cluster, err
}

// certificateFiles are PEM files.
type certificateFiles struct{ authority, certificate, key string }

func (c *certificateFiles) declare(flags *pflag.FlagSet, prefix, server string) {
	flags.StringVar(&c.authority, prefix+"-ca",
		"", "PEM `FILE` of the certificate authorities to trust for "+server+" (default: the system's)")
	flags.StringVar(&c.certificate, prefix+"-cert", "", "PEM `FILE` of the client certificate to show to "+server)
	flags.StringVar(&c.key, prefix+"-key", "", "PEM `FILE` of the key of --"+prefix+"-cert")
}

// load returns nil if no file is named.
func (c certificateFiles) load(prefix string) (*tls.Config, error) {
	if c == (certificateFiles{}) {
		return nil, nil
	}
	config := &tls.Config{}
	if c.authority != "" {
		content, err := os.ReadFile(c.authority)
		if err != nil {
			return nil, fmt.Errorf("%s-ca: %w", prefix, err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(content) {
			return nil, fmt.Errorf("%s-ca: %s holds no certificate in PEM form", prefix, c.authority)
		}
	}
	if (c.certificate == "") != (c.key == "") {
		return nil, fmt.Errorf("%[1]s-cert and %[1]s-key go together", prefix)
	}
	if c.key != "" {
		pair, err := tls.LoadX509KeyPair(c.certificate, c.key)
		if err != nil {
			return nil, fmt.Errorf("%[1]s-cert and %[1]s-key: %w", prefix, err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
