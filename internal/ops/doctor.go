package ops

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"opine/infer"
	"opine/internal/kafka"
	"opine/internal/manual"
	"opine/internal/native"
	"opine/internal/source/wire"
	"opine/internal/store"
	"opine/internal/versions"
)

// checkTimeout keeps a server that stalls from holding up the other checks.
const checkTimeout = 20 * time.Second

// The outcomes of a check.
const (
	Passed = "ok"
	Warned = "warning"
	Failed = "failed"
)

// CheckResult is the outcome of one check. `opine doctor --json` prints a line for each.
type CheckResult struct {
	Check   string `json:"check"`
	Outcome string `json:"outcome"`
	Detail  string `json:"detail"`
	Fix     string `json:"fix,omitempty"`
	// See is the path of a page of the manual that helps, if the check did not pass.
	See string `json:"see,omitempty"`
}

// Doctor checks what a worker would need, and changes nothing. It leaves out what is nil or empty.
type Doctor struct {
	DB *store.DB
	// Read and Written are the topics that a worker reads and those that it writes to, all in one cluster.
	Read, Written  []*kafka.Client
	AcceptTopicIDs []string
	GroupPrefix    string
	Registry       *wire.Registry
	// Work has the settings that the active version must have too.
	Work versions.Work
	// Eraser needs no database or version: the doctor fills those in.
	Eraser Eraser
	// Chosen is nil unless a bundle was named.
	Chosen *infer.Bundle
	Infer  infer.Config
	Report func(CheckResult)
}

// warning is the error of a check that does not keep a worker from running.
type warning struct{ error }

func (w warning) Unwrap() error { return w.error }

func warnf(format string, args ...any) error { return warning{fmt.Errorf(format, args...)} }

// Check reports one check, and whether it left no failure. An error's own "Try:" replaces fix.
func (d Doctor) Check(ctx context.Context, name, fix string, check func(context.Context) (string, error)) bool {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	detail, err := check(ctx)
	result := CheckResult{Check: name, Outcome: Passed, Detail: detail}
	if err != nil {
		var advised bool
		result.Detail, result.Fix, advised = strings.Cut(err.Error(), "\nTry: ")
		if !advised {
			result.Fix = fix
		}
		result.See = cmp.Or(manual.Of(err), placeOfCheck(name)).Path()
		result.Outcome = Failed
		if _, mild := err.(warning); mild { //nolint:errorlint // A warning is never wrapped.
			result.Outcome = Warned
		}
	}
	d.Report(result)
	return result.Outcome != Failed
}

// placeOfCheck returns where the manual helps with a check whose error names no place of its own.
func placeOfCheck(name string) manual.Place {
	subject, _, _ := strings.Cut(name, " ")
	return cmp.Or(map[string]manual.Place{
		"ClickHouse": manual.ClickHouseUnreachable,
		"grants":     manual.ClickHouseLogin,
		"cluster":    manual.Cluster,
		"figures":    manual.FiguresBehind,
		"erasures":   manual.Erasing,
		"brokers":    manual.KafkaUnreachable,
		"retention":  manual.RecordsLost,
		"bundle":     manual.ModelFails,
		"--model":    manual.ModelFails,
		"device":     manual.ModelFails,
	}[subject], manual.Troubleshooting)
}

// Run makes every check that does not rest on one that failed.
func (d Doctor) Run(ctx context.Context) {
	version := d.checkDatabase(ctx)
	d.checkKafka(ctx, version)
	if d.Registry != nil {
		d.Check(ctx, "schema registry", "check --schema-registry", func(ctx context.Context) (string, error) {
			return "it answers", d.Registry.Reach(ctx)
		})
	}
	d.checkModel(ctx, version)
}

func (d Doctor) checkModel(ctx context.Context, version store.Version) {
	var bundle *infer.Bundle
	loadable := d.Check(ctx, "native libraries", "", func(context.Context) (string, error) {
		if dir, err := native.RuntimeGPU.Find(); err == nil {
			return dir, nil
		}
		return native.Runtime.Find()
	})
	intact := d.Check(ctx, "bundle", "export the bundle again, or restore table bundle_chunks",
		func(context.Context) (_ string, err error) {
			// This ignores the check's timeout, which a large bundle can outlast.
			bundle, err = versions.BundleToRun(ctx, d.DB, version, d.Chosen)
			if err != nil {
				return "", err
			}
			return bundle.Name() + " matches its checksums", nil
		})
	if !loadable || !intact {
		return
	}
	d.Check(ctx, "device", "--device cpu; for CUDA, make cuda, with CUDA 13 and cuDNN 9 on the library path",
		func(context.Context) (string, error) {
			scorer, err := infer.New(d.Infer, bundle)
			if err != nil {
				return "", err
			}
			return fmt.Sprintf("the canaries pass on %s", scorer.Device()), scorer.Close()
		})
}
