package testenv

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"opine/internal/native"
)

//go:embed oldest.py
var oldestServer string

// useOldestClickHouse starts that release on a data folder, and points the addresses at it.
func (s *Servers) useOldestClickHouse(dir string) (stop func(), _ error) {
	part, err := native.OldestClickHouse.Find()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command("python3", "-c", oldestServer, filepath.Join(part, "chdb"), dir)
	cmd.Stderr = os.Stderr
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	stop = func() {
		_ = input.Close() // That ends it, however this process goes.
		_ = cmd.Wait()
	}
	var port int
	if _, err := fmt.Fscanln(output, &port); err != nil {
		stop()
		return nil, fmt.Errorf("start the oldest ClickHouse: %w", err)
	}
	s.ClickHouse, s.dsnQuery = fmt.Sprint("http://127.0.0.1:", port), "?compress=none"
	s.ClickHouseHTTP = s.ClickHouse
	return stop, nil
}
