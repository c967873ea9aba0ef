package e2e

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"opine/internal/local"
	"opine/internal/testenv"
)

const password, wrongPassword = "hunter2/right", "hunter2/wrong"

// keepsSecrets fails the test if a process has shown either password.
func (p *process) keepsSecrets(t testing.TB) *process {
	t.Helper()
	if all := p.stdout.String() + p.stderr.String(); strings.Contains(all, "hunter2") {
		t.Errorf("%v shows a secret:\n%s", p.Args[1:], all)
	}
	return p
}

const grantLine = `^(GRANT .*) TO (\w+);`

// accounts returns a file for users.d, given each user's grants as XML.
func accounts(users map[string]string) (xml string) {
	for name, grants := range users {
		xml += fmt.Sprintf("<%[1]s><password>%s</password><grants>%s</grants></%[1]s>", name, password, grants)
	}
	return "<clickhouse><users>" + xml + "</users></clickhouse>"
}

// documented returns the matches of a pattern in a page of the manual, so that what it advises is what is tested.
func documented(t testing.TB, page, pattern string) [][]string {
	t.Helper()
	manual := repositoryFile(t, "docs/"+page+".md")
	matches := regexp.MustCompile("(?m)"+pattern).FindAllStringSubmatch(manual, -1)
	if len(matches) == 0 {
		t.Fatalf("the manual has nothing like %s", pattern)
	}
	return matches
}

// token is an unsigned JWT, which Kafka's built-in validator takes.
func token(lifetime time.Duration) string {
	encode := base64.RawURLEncoding.EncodeToString
	now := time.Now().Add(-time.Hour)
	return encode([]byte(`{"alg":"none"}`)) + "." + encode(fmt.Appendf(nil, `{"sub":"worker","iat":%d,"exp":%d}`,
		now.Unix(), now.Add(time.Hour+lifetime).Unix())) + "."
}

// securedKafka has a listener of each kind, and ACLs. Whoever gives no name may do anything.
func securedKafka(t *testing.T, authority credential) (plain, withTLS, mutual, withSASL string) {
	ports := freePorts(t, 5)
	address := func(i int) string { return fmt.Sprint("127.0.0.1:", ports[i]) }
	listeners := fmt.Sprintf("PLAINTEXT://$BROKER,SSL://%s,MUTUAL://%s,SASL_SSL://%s",
		address(2), address(3), address(4))
	jaas := func(mechanism, module string) string {
		return fmt.Sprintf("listener.name.sasl_ssl.%s.sasl.jaas.config=org.apache.kafka.common.security.%s;",
			mechanism, module)
	}
	broker := local.Kafka{Dir: t.TempDir(), Port: ports[0], ControllerPort: ports[1], Properties: strings.Join([]string{
		"listeners=CONTROLLER://$CONTROLLER," + listeners, "advertised.listeners=" + listeners,
		"listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SSL:SSL,MUTUAL:SSL,SASL_SSL:SASL_SSL",
		"ssl.keystore.type=PEM", "ssl.keystore.location=" + authority.issue(t, "broker").both,
		"ssl.truststore.type=PEM", "ssl.truststore.location=" + authority.file,
		"listener.name.mutual.ssl.client.auth=required", "ssl.principal.mapping.rules=RULE:^CN=(.*)$/$1/",
		"sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER",
		jaas("plain", fmt.Sprintf("plain.PlainLoginModule required user_worker=%[1]q user_stranger=%[1]q", password)),
		jaas("scram-sha-256", "scram.ScramLoginModule required"),
		jaas("scram-sha-512", "scram.ScramLoginModule required"),
		jaas("oauthbearer", `oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker"`),
		"authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer", "super.users=User:ANONYMOUS",
	}, "\n")}
	t.Cleanup(func() { broker.Kill() })
	testenv.Check(t, broker.Start(t.Context()))

	client, salt := admin(t, broker.Address()), []byte("salt")
	short, _ := pbkdf2.Key(sha256.New, password, salt, 4096, sha256.Size)
	long, _ := pbkdf2.Key(sha512.New, password, salt, 4096, sha512.Size)
	for mechanism, salted := range map[kafkago.ScramMechanism][]byte{
		kafkago.ScramMechanismSha256: short, kafkago.ScramMechanismSha512: long,
	} {
		_, err := client.AlterUserScramCredentials(t.Context(),
			&kafkago.AlterUserScramCredentialsRequest{Upsertions: []kafkago.UserScramCredentialsUpsertion{
				{Name: "worker", Mechanism: mechanism, Iterations: 4096, Salt: salt, SaltedPassword: salted},
			}})
		testenv.Check(t, err)
	}
	var acls []kafkago.ACLEntry
	for _, line := range documented(t, "how-to/secure",
		`--operation (\w+) +--(topic|group) (\S+)( --resource-pattern-type prefixed)?$`) {
		acl := kafkago.ACLEntry{
			ResourceName:        line[3],
			ResourcePatternType: kafkago.PatternTypeLiteral,
			Principal:           "User:worker",
			Host:                "*",
			PermissionType:      kafkago.ACLPermissionTypeAllow,
		}
		if line[4] != "" {
			acl.ResourcePatternType = kafkago.PatternTypePrefixed
		}
		testenv.Check(t, acl.Operation.UnmarshalText([]byte(line[1])))
		testenv.Check(t, acl.ResourceType.UnmarshalText([]byte(line[2])))
		acls = append(acls, acl)
	}
	_, err := client.CreateACLs(t.Context(), &kafkago.CreateACLsRequest{ACLs: acls})
	testenv.Check(t, err)
	return broker.Address(), address(2), address(3), address(4)
}

func TestKafkaTakesEachLoginAndEachRefusalNamesItsCause(t *testing.T) {
	t.Parallel()
	authority, other := newAuthority(t), newAuthority(t)
	plain, withTLS, mutual, withSASL := securedKafka(t, authority)
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.FormValue("client_secret") != password {
			http.Error(w, `{"error": "invalid_client", "error_description": "`+r.FormValue("client_secret")+`"}`,
				http.StatusUnauthorized)
			return
		}
		fmt.Fprintf(w, `{"access_token": %q, "expires_in": 3600}`, token(time.Hour))
	}))
	defer issuer.Close()
	s := newSetup(t)
	own := testenv.Servers{Addresses: local.Addresses{Brokers: plain}}
	s.brokers, s.topic = plain, own.Client(t, "reviews")
	createTopic(t, plain, "results", 1, 1)
	run := func(command, brokers string, args ...string) *process {
		return start(t, slices.Concat(s.flags(strings.Fields(command)...),
			[]string{"--brokers", brokers, "--kafka-ca", authority.file}, args)...)
	}
	login := func(mechanism, secret string) []string {
		return []string{
			"--kafka-sasl", mechanism, "--kafka-user", "worker", "--kafka-password-file", writeFile(t, secret+"\r\n"),
		}
	}
	showing := func(c credential) []string { return []string{"--kafka-cert", c.file, "--kafka-key", c.both} }
	tokenIn := func(lifetime time.Duration) []string {
		return []string{"--kafka-sasl", "OAUTHBEARER", "--kafka-token-file", writeFile(t, token(lifetime)+"\n")}
	}

	for i, c := range []struct {
		brokers string
		args    []string
	}{
		{withTLS, nil},
		{mutual, showing(authority.issue(t, "worker"))},
		{withSASL, login("PLAIN", password)},
		{withSASL, login("scram-sha-256", password)},
		{withSASL, login("SCRAM_SHA_512", password)},
		{withSASL, tokenIn(time.Hour)},
		{withSASL, append(login("oauthbearer", password), "--kafka-token-url", issuer.URL)},
	} {
		s.produce(t, `{"text": "The soup was cold."}`)
		run("run --until-idle --output-topic results", c.brokers, c.args...).exits(t, 0).keepsSecrets(t)
		s.expect(t, "SELECT count() FROM triplets", join(i+1))
	}
	if report := run("doctor --output-topic results", withSASL, login("plain", password)...).exits(t, 0).
		stdout.String(); strings.Contains(report, "warning") {
		t.Errorf("with the documented ACLs:\n%s", report)
	}
	run("status --window 1ms", withSASL, login("plain", password)...).exits(t, 0).says(t, "caught up")
	run("publish", withSASL, append(login("plain", password), writeFile(t, `{"text": "Good."}`))...).exits(t, 1).
		says(t, "Topic Authorization Failed")

	for _, c := range []struct {
		brokers string
		args    []string
		want    string
	}{
		{withTLS, []string{"--kafka-ca", other.file}, "unknown authority"},
		{withTLS, []string{"--kafka-ca", ""}, "--kafka-tls"},
		{plain, nil, "--kafka-tls"},
		{mutual, nil, "--kafka-cert"},
		{mutual, showing(other.issue(t, "worker")), "--kafka-cert"},
		{withSASL, nil, "--kafka-sasl"},
		{withTLS, login("plain", password), "--kafka-sasl"},
		{withSASL, login("plain", wrongPassword), "Authentication Failed"},
		{withSASL, login("scram-sha-512", wrongPassword), "Authentication Failed"},
		{withSASL, tokenIn(-time.Minute), "invalid_token"},
		{withSASL, append(login("oauthbearer", wrongPassword), "--kafka-token-url", issuer.URL), "401 Unauthorized"},
		{withSASL, append(login("plain", password), "--kafka-user", "stranger"), "Topic Authorization Failed"},
		{withSASL, append(login("plain", password), "--group-prefix", "other"), "Group Authorization Failed"},
		{withSASL, append(login("plain", password), "--dead-letter-topic", "other"), "Topic Authorization Failed"},
	} {
		run("run --until-idle --start-timeout 3s", c.brokers, c.args...).exits(t, 1).keepsSecrets(t).says(t, c.want)
		run("doctor", c.brokers, c.args...).exits(t, 1).keepsSecrets(t).says(t, c.want)
	}
}

func TestClickHouseWorksByTLSWithTheDocumentedGrantsAlone(t *testing.T) {
	t.Parallel()
	authority := newAuthority(t)
	users := map[string]string{"stranger": ""}
	for _, line := range documented(t, "how-to/secure", grantLine) {
		users[line[2]] += "<query>" + line[1] + "</query>"
	}
	d := newDatabase(t, map[string]string{"users.d/documented.xml": accounts(users)})
	server, err := d.db.Server()
	testenv.Check(t, err)
	defer server.Close()
	testenv.Check(t, server.Exec(t.Context(), "CREATE DATABASE opine"))
	// The embedded engine has no TLS listener, so a proxy in front of it is one.
	both, trusted := authority.issue(t, "server").both, x509.NewCertPool()
	pair, err := tls.LoadX509KeyPair(both, both)
	testenv.Check(t, err)
	trusted.AddCert(authority.certificate)
	secure := func(port int, clients tls.ClientAuthType) string {
		config := &tls.Config{Certificates: []tls.Certificate{pair}, ClientCAs: trusted, ClientAuth: clients}
		return newProxy(t, tls.NewListener(listen(t), config), fmt.Sprint("127.0.0.1:", port)).address()
	}
	mutual := []string{"migrate", "--clickhouse",
		"clickhouse://opine_admin@" + secure(d.Port, tls.RequireAndVerifyClientCert) + "?secure=true",
		"--clickhouse-ca", authority.file, "--clickhouse-password-file", writeFile(t, password)}
	start(t, mutual...).exits(t, 1).says(t, "--clickhouse-cert")
	start(t, append(mutual, "--clickhouse-cert", both, "--clickhouse-key", both)...).exits(t, 0)

	s := newSetup(t)
	s.db = d.db
	for i, dsn := range []string{
		"https://%s@" + secure(d.HTTPPort, tls.NoClientCert),
		"clickhouse://%s@" + secure(d.Port, tls.NoClientCert) + "?secure=true",
	} {
		as := func(user string, code int, args ...string) *process {
			t.Helper()
			s.dsn = fmt.Sprintf(dsn, user)
			return start(t, slices.Concat(args[:1], []string{
				"--clickhouse-ca", authority.file, "--clickhouse-password-file", writeFile(t, password),
			}, s.flags(args[1:]...))...).exits(t, code).keepsSecrets(t)
		}
		s.produce(t, fmt.Sprintf(`{"id": "kept%d", "body": "The soup was cold."}`, i),
			fmt.Sprintf(`{"id": "erased%d", "text": "Good."}`, i))
		as("opine_admin", 0, "migrate", "--time-zone", "Asia/Tokyo")
		as("opine_worker", 0, "run", "--until-idle")
		as("opine_worker", 0, "status", "--window", "1ms").says(t, "caught up")
		as("opine_worker", 0, "dlq", "retry", "--map", "text=body").says(t, "Mended 1 of 1")
		as("opine_worker", 0, "doctor").says(t, "may not migrate, or erase")
		as("opine_admin", 0, "erase", fmt.Sprint("erased", i)).says(t, "Erased 1 review")
		as("opine_admin", 0, "doctor").says(t, "may do all")
		as("opine_worker", 0, "replay", "--from", "stored", "--promote")
		as("opine_worker", 0, "versions", "diff", fmt.Sprint("v", i+1)).says(t, "0 gained, 0 lost")
		as("opine_worker", 0, "versions", "list").says(t, "previous", "unknown")
		as("opine_admin", 0, "versions", "drop", fmt.Sprint("v", i+1))
		as("opine_worker", 0, "report").says(t, "soup")
		s.expect(t, "SELECT count(), sum(triplet_count) FROM reviews", join(i+1, i+1))

		as("stranger", 1, "run").says(t, "Not enough privileges")
		as("stranger", 1, "doctor").says(t, "GRANT SELECT, INSERT")
		as("opine_worker", 1, "run", "--clickhouse-password-file", writeFile(t, wrongPassword)).
			says(t, "Authentication failed")
		as("opine_worker", 1, "run", "--clickhouse-ca", newAuthority(t).file).
			says(t, "unknown authority", "--clickhouse-ca")
	}
}
