// Package infer finds what reviews praise, complain about and ask for.
//
// Load a Bundle, make a Scorer of it, and call Score, or Run for a stream. On a CPU, a review's
// result is the same alone and in any batch.
package infer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	ort "github.com/yalue/onnxruntime_go"
	"go.uber.org/zap"

	"opine/schemas"
)

// Config holds a Scorer's settings. The zero value is ready to use.
type Config struct {
	Device Device
	// Workers is how many batches run at once. The default is one per core on a CPU, and two
	// on a GPU, so that one is prepared while the other runs. Each adds a batch's memory.
	Workers int
	// MaxWait is how long a sentence waits in Run for others of its length, by default 200 ms.
	// Less cuts the delay on a quiet stream, at the cost of smaller batches.
	MaxWait time.Duration
	// GPUMemory caps the bytes taken on a GPU, by default 4 GiB, so that it can be shared. Each worker
	// gets an equal part.
	GPUMemory int64
	// AnyLanguage scores every review. By default one in a language that the bundle does not
	// declare is left unscored, since the model would make up its findings.
	AnyLanguage bool
	// Threshold is the least confidence of a finding that is kept, by default the bundle's.
	// More gives fewer wrong findings, and misses more.
	Threshold float64
	// Convention is Findings by default. SemEval is for comparing with the papers.
	Convention Convention
	// Remember is how many of the latest sentences keep their findings in memory, by default none. One that
	// comes again is then not scored again. Each takes about 400 bytes.
	Remember int
	// CallTimeout is how long one batch may take before the device counts as hung, by default a minute.
	CallTimeout time.Duration
	// Logger is told why the device "auto" did not take CUDA, and when memory runs short. It may be nil.
	Logger *zap.Logger
}

// Scorer runs a bundle on a device. It is safe for concurrent use.
type Scorer struct {
	model    string
	device   Device
	runners  int // How many batches run at once.
	maxWait  time.Duration
	timeout  time.Duration
	encoder  encoder
	decoder  decoder
	canaries []schemas.Result
	engine   *engine
	meter    meter
	log      *zap.Logger
}

// New loads a bundle on the configured device, and checks it there with its canary sentences.
// The Scorer holds a thread for each worker until Close.
func New(config Config, bundle *Bundle) (*Scorer, error) {
	if err := errors.Join(config.Device.Validate(), config.Convention.Validate()); err != nil {
		return nil, err
	}
	if config.Workers < 0 || config.MaxWait < 0 || config.CallTimeout < 0 || config.GPUMemory < 0 {
		return nil, errors.New("workers, wait, timeout and GPU memory cannot be negative")
	}
	if inRange := 0 <= config.Threshold && config.Threshold <= 1; !inRange {
		return nil, fmt.Errorf("the threshold must be between 0 and 1, not %v", config.Threshold)
	}
	if err := startRuntime(); err != nil {
		return nil, err
	}
	s := &Scorer{
		model:   bundle.Name(),
		maxWait: cmp.Or(config.MaxWait, 200*time.Millisecond),
		encoder: encoder{manifest: &bundle.manifest, recent: newRecent(config.Remember)},
		timeout: cmp.Or(config.CallTimeout, time.Minute),
		decoder: newDecoder(&bundle.manifest, config.Convention, config.Threshold),
		log:     cmp.Or(config.Logger, zap.NewNop()),
	}
	s.encoder.semeval = s.decoder.semeval
	if !config.AnyLanguage {
		s.encoder.languages = bundle.languages
	}
	if err := bundle.unpacked(func(dir string) error { return s.open(config, dir) }); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Scorer) open(config Config, dir string) (err error) {
	if s.canaries, err = readCanaries(dir); err != nil {
		return err
	}
	if s.encoder.tokenizer, err = loadTokenizer(dir); err != nil {
		return err
	}
	if err := s.chooseDevice(config, dir); err != nil {
		return errors.Join(err, s.encoder.tokenizer.Close())
	}
	return nil
}

func (s *Scorer) chooseDevice(config Config, dir string) error {
	sizes := s.encoder.manifest.Sizes
	if config.Device != deviceCPU {
		gpu, required := config.Device.gpu()
		s.device, s.runners = Device(fmt.Sprintf("cuda:%d", gpu)), cmp.Or(config.Workers, 2)
		err := s.load(dir, cudaPlan(sizes), func(options *ort.SessionOptions) error {
			return useCUDA(options, gpu, cmp.Or(config.GPUMemory, 4<<30)/int64(s.runners))
		})
		switch {
		case err == nil:
			return nil
		case required:
			return fmt.Errorf("use %s: %w", s.device, err)
		}
		s.log.Info("using the CPU, because CUDA does not work", zap.Error(err))
	}
	s.device, s.runners = deviceCPU, cmp.Or(config.Workers, runtime.GOMAXPROCS(0))
	return s.load(dir, cpuPlan(sizes), nil)
}

// load starts an engine, and keeps it only if it proves to work.
func (s *Scorer) load(dir string, p plan, place placer) error {
	err := s.fit(p, func(p plan) (*engine, error) {
		return startEngine(dir, s.encoder.manifest, p, place, s.runners, s.timeout)
	})
	if err != nil {
		return err
	}
	if err := s.checkCanaries(); err != nil {
		return errors.Join(err, s.engine.close())
	}
	return nil
}

// Device returns the device in use: "cpu" or "cuda:N".
func (s *Scorer) Device() Device { return s.device }

// Score returns a result for each review, in order. Many reviews in one call share batches,
// which is faster than a call for each. One on which the model fails gets the status "failed".
func (s *Scorer) Score(ctx context.Context, reviews ...schemas.Review) ([]schemas.Result, error) {
	chunks := slices.Collect(slices.Chunk(reviews, 64))
	in, out := make(chan []schemas.Review, len(chunks)), make(chan []schemas.Result, len(chunks))
	for _, chunk := range chunks {
		in <- chunk
	}
	close(in)
	if err := s.Run(ctx, in, out); err != nil {
		return nil, err
	}
	results := make([]schemas.Result, 0, len(reviews))
	for chunk := range out {
		results = append(results, chunk...)
	}
	return results, nil
}

// Close frees the model and its threads. Call it once every Score and Run has returned.
func (s *Scorer) Close() error {
	return errors.Join(s.engine.close(), s.encoder.tokenizer.Close())
}
