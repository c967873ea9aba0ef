package local

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/creack/pty"

	"opine/internal/native"
	"opine/internal/store"
)

var (
	//go:embed clickhouse.xml
	clickHouseConfig string
	//go:embed users.xml
	clickHouseUsers string
)

// ClickHouse is one server. Files in Dir's config.d and users.d add to its settings.
type ClickHouse struct {
	Dir            string
	Port, HTTPPort int
	// DSN and URL are set by Start, and carry the user and the password.
	DSN, URL string
	*process
}

// Start returns once it answers. After Stop or Kill it starts again, on the same data.
func (c *ClickHouse) Start(ctx context.Context) error {
	dir, port, httpPort := c.Dir, c.Port, c.HTTPPort
	library, err := native.ClickHouse.Find()
	if err != nil {
		return err
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	password, err := keptPassword(filepath.Join(dir, "password"))
	if err != nil {
		return err
	}
	users := strings.Replace(clickHouseUsers, "$PASSWORD_SHA256", fmt.Sprintf("%x", sha256.Sum256([]byte(password))), 1)
	if err := errors.Join(writeFile(filepath.Join(dir, "config.xml"), clickHouseConfig),
		writeFile(filepath.Join(dir, "users.xml"), users)); err != nil {
		return err
	}
	if err := dataFolder(filepath.Join(dir, "data")).mend(ctx); err != nil {
		return fmt.Errorf("mend the files in %s that a full disk cut short: %w", dir, err)
	}
	c.DSN = fmt.Sprintf("clickhouse://opine:%s@%s", password, loopback(port))
	c.URL = fmt.Sprintf("http://opine:%s@%s", password, loopback(httpPort))

	cmd := exec.Command(program, engineCommand, filepath.Join(library, "libchdb.so"),
		"--path="+filepath.Join(dir, "data"), "--config-file="+filepath.Join(dir, "config.xml"),
		"--interactive", "--progress=off", "--progress-table=off", "--log-level=warning",
		"--listen_host=127.0.0.1", fmt.Sprint("--tcp_port=", port), fmt.Sprint("--http_port=", httpPort),
		// The engine serves for as long as its query runs.
		"--query=SYSTEM START LISTEN TCP; SYSTEM START LISTEN HTTP; "+
			"SELECT sleepEachRow(1) FROM system.numbers SETTINGS max_block_size=1 FORMAT Null")
	// Unless it is interactive, which takes a terminal, the engine aborts at the first client
	// whose handshake fails: a wrong password or an unknown database is enough.
	keyboard, terminal, err := pty.Open()
	if err != nil {
		return fmt.Errorf("open a terminal for ClickHouse: %w", err)
	}
	defer terminal.Close()
	cmd.Dir, cmd.Stdin = dir, terminal
	if c.process, err = spawn("ClickHouse", filepath.Join(dir, "server.log"), cmd); err != nil {
		return errors.Join(err, keyboard.Close())
	}
	go func(exited <-chan struct{}) {
		defer keyboard.Close()
		<-exited
	}(c.exited)
	db, err := store.Open(store.Config{DSN: c.DSN})
	if err != nil {
		return err
	}
	defer db.Close()
	return c.await(ctx, func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", loopback(httpPort))
		if err != nil {
			return err
		}
		return errors.Join(conn.Close(), db.Reach(ctx))
	})
}

// keptPassword returns the data folder's password, which is made once so that saved DSNs keep working.
func keptPassword(path string) (string, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(content) == 0 {
		password := rand.Text()
		return password, writeFile(path, password)
	}
	return strings.TrimSpace(string(content)), err
}
