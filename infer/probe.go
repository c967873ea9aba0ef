package infer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	ort "github.com/yalue/onnxruntime_go"

	"opine/internal/probe"
	"opine/internal/session"
	"opine/schemas"
)

// fullBatches for each bucket, on average, make the last and partial ones count for little.
const fullBatches = 16

// Probe is for opine's own benchmark, which passes a Scorer and its bundle. No other program can call it.
func Probe(_ probe.Key, s *Scorer, bundle *Bundle) probe.Scorer {
	return &inside{Scorer: s, bundle: bundle}
}

type inside struct {
	*Scorer
	bundle    *Bundle
	recording session.Recording
}

func (in *inside) Workers() int { return in.runners }

func (in *inside) windows(reviews ...schemas.Review) []*window {
	j := job{done: make(chan struct{})}
	j.prepare(in.encoder, reviews)
	return j.windows
}

func (in *inside) Sentences(review schemas.Review) int { return countSentences(in.windows(review)) }

func countSentences(windows []*window) (n int) {
	for _, w := range windows {
		if !w.cutBefore {
			n++
		}
	}
	return n
}

func (in *inside) batch(windows []*window, padded shape) probe.Batch {
	return probe.Batch{Sentences: countSentences(windows), Run: func() error {
		return in.engine.invoke(windows, padded, func(outputs) {})
	}}
}

func (in *inside) Bucketed(reviews []schemas.Review) (batches []probe.Batch) {
	p, tokens := in.engine.current(), 1
	queues := make([][]*window, len(p.lengths))
	for _, w := range in.windows(reviews...) {
		queues[p.bucket(w)] = append(queues[p.bucket(w)], w)
		tokens += len(w.tokens)
	}
	repeats := 1 + fullBatches*len(p.lengths)*p.tokens/tokens
	for bucket, queue := range queues {
		for windows := range slices.Chunk(slices.Repeat(queue, repeats), p.full(bucket).Rows) {
			batches = append(batches, in.batch(windows, p.shape(windows)))
		}
	}
	return batches
}

func (in *inside) Unbucketed(reviews []schemas.Review, size int) (batches []probe.Batch) {
	all := in.windows(reviews...)
	longest := func(windows []*window) shape {
		s := shape{Rows: len(windows), Side: in.engine.plan.minSide()}
		for _, w := range windows {
			s.Tokens, s.Side = max(s.Tokens, len(w.tokens)), max(s.Side, len(w.wordTokens))
		}
		return s
	}
	chunks := slices.Collect(slices.Chunk(slices.Repeat(all, 1+fullBatches*size/(len(all)+1)), size))
	slices.SortFunc(chunks, func(a, b []*window) int { return cmp.Compare(longest(a).Tokens, longest(b).Tokens) })
	for _, windows := range chunks {
		batches = append(batches, in.batch(windows, longest(windows)))
	}
	return batches
}

func (in *inside) Record(ctx context.Context, reviews []schemas.Review) error {
	defer in.engine.workers.Wrap(in.recording.Record)()
	if err := in.checkCanaries(); err != nil { // Playback then has these too.
		return err
	}
	_, err := in.Score(ctx, reviews...)
	return err
}

func (in *inside) Playback() (stop func()) { return in.engine.workers.Wrap(in.recording.Play) }

func (in *inside) UseGPUGraph() error {
	p := cudaPlan(in.encoder.manifest.Sizes)
	p.tokens = cpuPlan(p.sizes).tokens // A GPU's budget would take a CPU minutes to warm.
	return in.bundle.unpacked(func(dir string) error {
		before := in.engine
		if err := in.load(dir, p, nil); err != nil {
			in.engine = before
			return err
		}
		return before.close()
	})
}

// Placement reads the profile of a second session, since ONNX Runtime tells it in no other way.
func (in *inside) Placement() (map[string]map[string]int, error) {
	var events []struct {
		Args struct {
			Operator string `json:"op_name"`
			Provider string
		}
	}
	err := in.bundle.unpacked(func(dir string) error {
		p, place := in.engine.current(), in.engine.place
		profile := func(options *ort.SessionOptions) error {
			if err := options.EnableProfiling(filepath.Join(dir, "profile")); err != nil || place == nil {
				return err
			}
			return place(options)
		}
		profiled, err := startEngine(dir, in.encoder.manifest, p, profile, 1, in.timeout)
		if err != nil {
			return err
		}
		if err := errors.Join(profiled.warm(p.full(0)), profiled.close()); err != nil {
			return err
		}
		paths, _ := filepath.Glob(filepath.Join(dir, "profile_*.json")) // The pattern is well formed.
		if len(paths) != 1 {
			return errors.New("ONNX Runtime wrote no profile")
		}
		content, err := os.ReadFile(paths[0])
		if err != nil {
			return err
		}
		return json.Unmarshal(content, &events)
	})
	if err != nil {
		return nil, fmt.Errorf("find where the graph's nodes run: %w", err)
	}
	nodes := map[string]map[string]int{}
	for _, event := range events {
		if provider := event.Args.Provider; provider != "" {
			if nodes[provider] == nil {
				nodes[provider] = map[string]int{}
			}
			nodes[provider][event.Args.Operator]++
		}
	}
	return nodes, nil
}
