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

func (s *Servers) startClickHouse(ctx context.Context, dir string, port, httpPort int) error {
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
	if err := errors.Join(writeFile(filepath.Join(dir, "config.xml"), clickHouseConfig), writeFile(filepath.Join(dir, "users.xml"), users)); err != nil {
		return err
	}
	s.ClickHouse = fmt.Sprintf("clickhouse://opine:%s@%s", password, loopback(port))
	s.ClickHouseHTTP = fmt.Sprintf("http://opine:%s@%s", password, loopback(httpPort))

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
	s.held = append(s.held, keyboard)
	cmd.Dir, cmd.Stdin = dir, terminal
	if s.clickHouse, err = spawn("ClickHouse", filepath.Join(dir, "server.log"), cmd); err != nil {
		return err
	}
	db, err := store.Open(s.ClickHouse)
	if err != nil {
		return err
	}
	defer db.Close()
	return s.clickHouse.await(ctx, func(ctx context.Context) error {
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
