package settings

import (
	"strings"
	"testing"
)

func TestASecretTravelsByTLSUnlessPlainTextIsAskedFor(t *testing.T) {
	const issuer = "--kafka-sasl oauthbearer --kafka-token-url "
	for _, c := range []struct{ args, yaml, want string }{
		{"--kafka-sasl PLAIN", "", "TLS"},
		{"--kafka-sasl oauthbearer --kafka-token-file token", "", "TLS"},
		{"--kafka-sasl aws-msk-iam --kafka-aws-region eu-west-1", "", "TLS"},
		{"--kafka-sasl plain --kafka-tls=false", "", "plain text"},
		{"--kafka-sasl plain", "kafka-tls: no", "plain text"},
		{"--kafka-sasl SCRAM_SHA_512", "", "plain text"},
		{issuer + "http://127.0.0.1:1/token", "", "TLS"},
		{issuer + "http://issuer.invalid/token", "", "refused"},
		{issuer + "http://issuer.invalid/token --kafka-tls=false", "", "plain text"},
	} {
		s, _, _, err := configure(t, c.yaml, strings.Fields(c.args+" --kafka-user me --kafka-password sesame")...)
		if err != nil {
			t.Fatal(err)
		}
		got := "plain text"
		if cluster, err := s.secureCluster(nil); err != nil {
			got = "refused"
		} else if cluster.TLS != nil {
			got = "TLS"
		}
		if got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.args, c.yaml, got, c.want)
		}
	}
}

func TestPrintedSettingsDoNotAskForPlainText(t *testing.T) {
	s, w, flags, err := configure(t, "")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := s.WriteYAML(&out, w, flags); err != nil || strings.Contains(out.String(), "kafka-tls") {
		t.Errorf("%v\n%s", err, &out)
	}
}
