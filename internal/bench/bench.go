// Package bench measures the model alone and the pipeline around it, and checks a device against the CPU.
package bench

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"go.uber.org/zap"

	"opine/infer"
	"opine/internal/kafka"
	"opine/internal/pipeline"
	"opine/internal/probe"
	"opine/internal/store"
	"opine/schemas"
)

// Stage is one measurement.
type Stage string

// The stages.
const (
	Model      Stage = "model"
	Pipeline   Stage = "pipeline"
	Delay      Stage = "delay"
	Feed       Stage = "feed"
	Unbucketed Stage = "unbucketed"
)

// Stages lists them in the order that they run in. Unbucketed is last, so that its large batches add nothing to the
// peak of memory.
func Stages() []Stage { return []Stage{Model, Pipeline, Delay, Feed, Unbucketed} }

// NeedsServers reports whether the stage uses Kafka and ClickHouse.
func (s Stage) NeedsServers() bool { return s != Model && s != Unbucketed }

// arrivalBatch is the size of a batch without buckets.
const arrivalBatch = 32

// shortestWarmUp is enough for a first guess at the speed.
const shortestWarmUp = time.Second

// Config holds a benchmark's settings.
type Config struct {
	Stages []Stage
	// Duration is the least that each stage runs.
	Duration time.Duration
	// Sample is how many reviews the stages repeat. With 0, it is as many as the model scores in Duration.
	Sample int
	// Backlog is how many reviews the stages Pipeline and Feed take. With 0, it is enough to last Duration.
	Backlog int
	// Topic and DB must not exist yet, and are removed at the end. They may be nil if no stage needs servers.
	Topic      *kafka.Client
	DB         *store.DB
	Partitions int
	// Pipeline has a worker's settings, without version and topics.
	Pipeline pipeline.Config
	Log      *zap.Logger
}

// Report holds the figures. Speeds are in sentences per second, and those of a stage that did not run are left out.
type Report struct {
	Machine Machine `json:"machine"`
	Sample  Sample  `json:"sample"`

	Model      float64 `json:"model,omitzero"`
	Pipeline   float64 `json:"pipeline,omitzero"`
	Feed       float64 `json:"feed,omitzero"`
	Unbucketed float64 `json:"unbucketed,omitzero"`
	// Padding is the share of the tokens that the pipeline sent to the model.
	Padding *float64 `json:"padding,omitzero"`
	// FeedPerCPUSecond and CPUHours count opine's own process, and not the servers.
	FeedPerCPUSecond float64 `json:"feed_per_cpu_second,omitzero"`
	CPUHours         float64 `json:"cpu_hours_per_million_reviews,omitzero"`
	DelayMedian      float64 `json:"delay_median_seconds,omitzero"`
	DelayP99         float64 `json:"delay_p99_seconds,omitzero"`
	PeakMemory       int64   `json:"peak_memory_bytes"`
}

// Sample describes the reviews that every stage repeats.
type Sample struct {
	Reviews   int `json:"reviews"`
	Sentences int `json:"sentences"`
}

type bench struct {
	Config
	scorer *infer.Scorer
	inside probe.Scorer
	// reviews are the sample, and sentences the count of each.
	reviews   []schemas.Review
	sentences []int
	// speed is the latest estimate of the pipeline's, in sentences per second.
	speed  float64
	report Report
}

// Run measures a scorer of a bundle on a sample of the reviews, which it takes from the first on.
func Run(
	ctx context.Context, config Config, scorer *infer.Scorer, bundle *infer.Bundle, reviews []schemas.Review,
) (_ Report, err error) {
	b := &bench{Config: config, scorer: scorer, inside: infer.Probe(probe.Key{}, scorer, bundle)}
	b.report.Machine = describeMachine(scorer, b.inside, bundle)
	var s *scratch
	if slices.ContainsFunc(config.Stages, Stage.NeedsServers) {
		s = &scratch{bench: b}
		defer func() { err = errors.Join(err, s.remove(ctx)) }()
		if err := s.create(ctx, bundle); err != nil {
			return b.report, err
		}
	}
	if err := b.warmUp(ctx, reviews); err != nil {
		return b.report, err
	}
	for _, stage := range Stages() {
		if stage == Unbucketed {
			if b.report.PeakMemory, err = peakMemory(); err != nil {
				break
			}
		}
		if !slices.Contains(config.Stages, stage) {
			continue
		}
		b.Log.Info("measuring", zap.String("stage", string(stage)))
		switch stage {
		case Model:
			b.report.Model, err = b.alone(ctx, b.inside.Bucketed(b.reviews))
		case Pipeline:
			err = s.pipeline(ctx)
		case Delay:
			err = s.delay(ctx)
		case Feed:
			err = s.feed(ctx)
		case Unbucketed:
			b.report.Unbucketed, err = b.alone(ctx, b.inside.Unbucketed(b.reviews, arrivalBatch))
		}
		if err != nil {
			break
		}
	}
	return b.report, err
}

// warmUp takes the sample, and records the model's outputs for it. Only Feed needs those of a whole sample.
func (b *bench) warmUp(ctx context.Context, reviews []schemas.Review) error {
	b.Log.Info("warming up")
	if b.Sample > 0 {
		reviews = reviews[:min(b.Sample, len(reviews))]
	}
	var took time.Duration
	scored, recordsAll := 0, b.Sample == 0 || slices.Contains(b.Stages, Feed)
	wantsMore := func() bool { return b.Sample > 0 || took < b.Duration || b.report.Sample.Sentences == 0 }
	for size := 16; len(reviews) > 0 && wantsMore(); size = min(2*size, max(16, len(b.reviews)/4)) {
		some := reviews[:min(size, len(reviews))]
		reviews = reviews[len(some):]
		for _, review := range some {
			n := b.inside.Sentences(review)
			b.reviews, b.sentences = append(b.reviews, review), append(b.sentences, n)
			b.report.Sample.Reviews++
			b.report.Sample.Sentences += n
		}
		if recordsAll || took < shortestWarmUp || scored == 0 {
			began := time.Now()
			if err := b.inside.Record(ctx, some); err != nil {
				return err
			}
			took, scored = took+time.Since(began), b.report.Sample.Sentences
		}
	}
	if b.report.Sample.Sentences == 0 {
		return errors.New("the reviews hold no sentence that the model reads")
	}
	b.speed = float64(scored) / took.Seconds()
	return nil
}

// round keeps four significant digits, which is more than any of the figures repeats to.
func round(x float64) float64 {
	if x == 0 {
		return 0
	}
	digits := 3 - math.Floor(math.Log10(x))
	if digits <= 0 {
		return math.Round(x)
	}
	return math.Round(x*math.Pow(10, digits)) / math.Pow(10, digits)
}
