package cli

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"golang.org/x/term"

	"opine/internal/settings"
)

// console is stderr, shared by logs and a progress bar. Without a terminal there is no bar.
type console struct {
	file     *os.File
	terminal bool
	mutex    sync.Mutex
	bar      *progressbar.ProgressBar
}

func newConsole(file *os.File) *console {
	return &console{file: file, terminal: isTerminal(file)}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// Write takes the bar off its line first. The next progress draws it again.
// Errors and logs all pass here, so it is also the last guard against a URL's password.
func (c *console) Write(p []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.bar != nil {
		_ = c.bar.Clear() // A bar that cannot be drawn is no failure, here or below.
	}
	_, err := c.file.WriteString(settings.HidePasswords(string(p)))
	return len(p), err
}

// progress shows how far some work is, until endProgress. A total below zero is unknown.
func (c *console) progress(what string, done, total int64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.terminal || total == 0 {
		return
	}
	if c.bar == nil {
		c.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(c.file),
			progressbar.OptionSetDescription(what),
			progressbar.OptionSetWidth(24),
			progressbar.OptionShowCount(),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionClearOnFinish())
	}
	if total > 0 && total != c.bar.GetMax64() {
		c.bar.ChangeMax64(total)
	}
	_ = c.bar.Set64(done)
}

func (c *console) endProgress() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.bar != nil {
		_ = c.bar.Clear()
		c.bar = nil
	}
}

// showProgress returns a function to call with the progress of some long work. It draws a bar on a terminal,
// and elsewhere logs a line every ten seconds. A count that starts again from zero begins a new bar.
func (a *app) showProgress(doing string) func(done, total int64) {
	var mutex sync.Mutex
	var began, logged time.Time
	var first, latest int64
	return func(done, total int64) {
		mutex.Lock()
		defer mutex.Unlock()
		if done == 0 && latest > 0 || began.IsZero() {
			began, logged, first = time.Now(), time.Now(), done
			a.stderr.endProgress()
		}
		latest = done
		a.stderr.progress(doing, done, total)
		if !a.stderr.terminal && done > first && time.Since(logged) > 10*time.Second {
			left := time.Duration(float64(time.Since(began)) * float64(total-done) / float64(done-first))
			a.log.Info("progress", zap.Int64("done", done), zap.Int64("total", total),
				zap.Duration("left", left.Round(time.Second)))
			logged = time.Now()
		}
	}
}

// newLogger writes for people on a terminal, and JSON lines elsewhere.
func newLogger(c *console, levelName string) (*zap.Logger, error) {
	level, err := zapcore.ParseLevel(levelName)
	if err != nil {
		return nil, fmt.Errorf("--log-level must be debug, info, warn or error, not %q", levelName)
	}
	config := zap.NewProductionEncoderConfig()
	config.EncodeTime, config.EncodeDuration = zapcore.ISO8601TimeEncoder, zapcore.StringDurationEncoder
	encoder := zapcore.NewJSONEncoder(config)
	if c.terminal {
		config.EncodeTime, config.ConsoleSeparator = zapcore.TimeEncoderOfLayout(time.TimeOnly), " "
		encoder = zapcore.NewConsoleEncoder(config)
	}
	// A topic full of bad records must not flood the log. The last line of a run counts them all.
	return zap.New(zapcore.NewSamplerWithOptions(zapcore.NewCore(encoder, zapcore.AddSync(c), level), 10*time.Second,
		10, 1000)), nil
}
