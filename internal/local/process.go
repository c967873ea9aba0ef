package local

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

const (
	startTimeout = 2 * time.Minute
	stopTimeout  = 15 * time.Second
)

// process is a server that writes to a log file.
type process struct {
	name   string
	log    string
	cmd    *exec.Cmd
	exited chan struct{}
}

func spawn(name, log string, cmd *exec.Cmd) (*process, error) {
	file, err := os.Create(log)
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", name, err)
	}
	defer file.Close()
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = file, file, childAttributes()
	p := &process{name: name, log: log, cmd: cmd, exited: make(chan struct{})}
	started := make(chan error)
	go func() {
		// The signal for a parent's death is sent when the thread that started the child ends.
		runtime.LockOSThread()
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // ProcessState keeps the outcome.
			close(p.exited)
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start %s: %w", name, err)
	}
	return p, nil
}

// await returns once ready succeeds.
func (p *process) await(ctx context.Context, ready func(context.Context) error) error {
	for deadline := time.Now().Add(startTimeout); ; {
		attempt, cancel := context.WithTimeout(ctx, 5*time.Second)
		err := ready(attempt)
		cancel()
		if err == nil {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%s did not answer within %s: %w\nTry: read %s", p.name, startTimeout, err, p.log)
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-p.exited:
			return p.failure()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (p *process) failure() error {
	if dir := filepath.Dir(p.log); p.cmd.ProcessState.ExitCode() == failedWriteCode || diskIsFull(dir) {
		return cannotWrite(p.name, dir)
	}
	return fmt.Errorf("%s stopped (%s)\nTry: read %s", p.name, p.cmd.ProcessState, p.log)
}

// Stop ends the process, if it was started. Signals fail only once it has ended.
func (p *process) Stop() {
	if p == nil {
		return
	}
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(stopTimeout):
		p.Kill()
	}
}

// Kill is Stop without the time to tidy up.
func (p *process) Kill() {
	if p != nil {
		_ = p.cmd.Process.Kill()
		<-p.exited
	}
}
