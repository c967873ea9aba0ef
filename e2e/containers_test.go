package e2e

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"opine/internal/testenv"
)

// container is what a Compose service or a pod gives opine.
type container struct {
	args, variables []string
	// files are those of its volumes, by path.
	files map[string]string
	// probes are paths on port.
	probes []string
	port   int
	grace  time.Duration
}

// localPassword is that of the shared ClickHouse. The containers' dashboards get it too.
func localPassword(t testing.TB) string {
	dsn, err := url.Parse(servers.ClickHouse)
	testenv.Check(t, err)
	password, _ := dsn.User.Password()
	return password
}

// launch runs the container's command as a process. Only its addresses and paths are changed.
func (c container) launch(t *testing.T, s setup, args ...string) (*process, endpoints) {
	t.Helper()
	root, address := t.TempDir(), fmt.Sprint("127.0.0.1:", freePorts(t, 1)[0])
	_, database, _ := strings.Cut(s.dsn, "@")
	here := strings.NewReplacer(
		"kafka:9092", s.brokers, "kafka:19092", s.brokers, "clickhouse:9000/opine", database,
		fmt.Sprint("0.0.0.0:", c.port), address, "/etc/", root+"/etc/", "/models/", root+"/models/",
	).Replace
	for path, content := range c.files {
		if strings.HasSuffix(path, ".yaml") {
			content = here(content)
		}
		testenv.Check(t, os.MkdirAll(filepath.Dir(here(path)), 0o700))
		testenv.Check(t, os.WriteFile(here(path), []byte(content), 0o600))
	}
	each := func(values []string) (changed []string) {
		for _, value := range values {
			changed = append(changed, here(value))
		}
		return changed
	}
	return startProgram(t, binary, each(c.variables),
		append(each(args), "--topic", s.topic.Topic())...), endpoints(address)
}

// expectWorking runs a worker until it has stored one more record and passed its probes.
func (c container) expectWorking(t *testing.T, s setup) {
	t.Helper()
	before := s.stored(t)
	s.produce(t, `{"text": "The zip is awful."}`)
	worker, address := c.launch(t, s, c.args...)
	worker.awaitSaying(t, `"started"`)
	testenv.Eventually(t, "the record is stored", func() bool { return s.stored(t) > before })
	for _, path := range c.probes {
		testenv.Eventually(t, path+" passes", func() bool { return address.status(t, path) == 200 })
	}
	worker.signal(t, syscall.SIGTERM).exits(t, 0)

	config, _ := c.launch(t, s, append([]string{"config"}, c.args[1:]...)...)
	drain, err := time.ParseDuration(regexp.MustCompile(`drain-timeout: (\S+)`).
		FindStringSubmatch(config.exits(t, 0).stdout.String())[1])
	if err != nil || c.grace <= drain {
		t.Errorf("a worker may drain for %s, and is killed after %s: %v", drain, c.grace, err)
	}
}

// expectServing runs a dashboard, which must show reviews to those with the password alone.
func (c container) expectServing(t *testing.T, s setup) {
	t.Helper()
	dashboard, address := c.launch(t, s, c.args...)
	dashboardOf(t, dashboard)
	for _, path := range c.probes {
		if status := address.status(t, path); status != 200 {
			t.Errorf("%s says %d", path, status)
		}
	}
	testenv.Eventually(t, "a reader gets the review", func() bool {
		_, page := (endpoints("reader:"+localPassword(t)+"@") + address).get(t, "/api/reviews")
		return strings.Contains(page, "The zip is awful.")
	})
	if status := address.status(t, "/api/reviews"); status != 401 {
		t.Errorf("a stranger gets %d", status)
	}
	dashboard.signal(t, syscall.SIGTERM).exits(t, 0)
}
