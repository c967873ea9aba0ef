package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"opine/internal/local"
	"opine/internal/store"
	"opine/internal/testenv"
)

// database is a ClickHouse that a test has to itself, and may break.
type database struct {
	local.ClickHouse
	db *store.DB
}

// newDatabase takes files to add to the server's folder, by path.
func newDatabase(t testing.TB, files map[string]string) *database {
	t.Helper()
	ports := freePorts(t, 2)
	d := &database{ClickHouse: local.ClickHouse{Dir: t.TempDir(), Port: ports[0], HTTPPort: ports[1]}}
	for path, content := range files {
		d.write(t, path, content)
	}
	t.Cleanup(func() { d.Kill() })
	testenv.Check(t, d.Start(t.Context()))
	var err error
	d.db, err = store.Open(store.Config{DSN: d.DSN})
	testenv.Check(t, err)
	t.Cleanup(func() { d.db.Close() })
	return d
}

func (d *database) write(t testing.TB, path, content string) {
	t.Helper()
	path = filepath.Join(d.Dir, path)
	testenv.Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	testenv.Check(t, os.WriteFile(path, []byte(content), 0o600))
}

func (d *database) address() string { return fmt.Sprint("127.0.0.1:", d.Port) }

// exec waits out the connections that a restart has left dead.
func (d *database) exec(t testing.TB, query string) {
	t.Helper()
	var err error
	testenv.Eventually(t, "ClickHouse answers", func() bool {
		err = d.db.Exec(t.Context(), query)
		return !store.Outage(err)
	})
	testenv.Check(t, err)
}

// cluster is two brokers. Workers reach each through a proxy, and the test reaches them directly.
type cluster struct {
	brokers         [2]local.Kafka
	proxies         [2]*proxy
	direct, proxied string
}

func newCluster(t testing.TB) *cluster {
	t.Helper()
	c := &cluster{}
	ports := freePorts(t, 5)
	var direct, proxied []string
	for i := range c.brokers {
		inner := fmt.Sprint("127.0.0.1:", ports[3+i])
		c.proxies[i] = newProxy(t, listen(t), inner)
		broker := &c.brokers[i]
		*broker = local.Kafka{Dir: t.TempDir(), Port: ports[1+i], ControllerPort: ports[0], Properties: fmt.Sprintf(`
node.id=%d
process.roles=broker%s
listeners=PLAINTEXT://$BROKER,PROXIED://%s%s
advertised.listeners=PLAINTEXT://$BROKER,PROXIED://%s
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,PROXIED:PLAINTEXT
offsets.topic.replication.factor=2
group.min.session.timeout.ms=1000
log.cleaner.backoff.ms=500
log.message.timestamp.after.max.ms=9223372036854775807
leader.imbalance.check.interval.seconds=5
`, i+1, []string{",controller", ""}[i], inner, []string{",CONTROLLER://$CONTROLLER", ""}[i], c.proxies[i].address())}
		t.Cleanup(func() { broker.Kill() })
		direct, proxied = append(direct, broker.Address()), append(proxied, c.proxies[i].address())
	}
	c.start(t)
	c.direct, c.proxied = strings.Join(direct, ","), strings.Join(proxied, ",")
	return c
}

func (c *cluster) start(t testing.TB) {
	t.Helper()
	var starting errgroup.Group
	for i := range c.brokers {
		starting.Go(func() error { return c.brokers[i].Start(t.Context()) })
	}
	testenv.Check(t, starting.Wait())
}
