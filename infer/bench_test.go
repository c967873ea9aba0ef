package infer

import (
	"runtime"
	"syscall"
	"testing"
	"time"

	ort "github.com/yalue/onnxruntime_go"

	"opine/internal/probe"
	"opine/internal/testenv"
)

func cpuTime(b *testing.B, work func()) float64 {
	now := func() time.Duration {
		var usage syscall.Rusage
		testenv.Check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	start := now()
	work()
	return (now() - start).Seconds()
}

// BenchmarkTunedAgainstPlain reports sentences per CPU second on real reviews. Tuned is all that
// Score does, from raw text to results. Plain is only the fp32 graph, on ready-made batches of
// 32 in arrival order, each padded to its longest.
func BenchmarkTunedAgainstPlain(b *testing.B) {
	reviews := testenv.RealReviews(b, 500)
	tuned := scorerOn(b, cpuPlan)
	plain := scorerOn(b, func(s sizes) plan {
		p := cpuPlan(s)
		p.graph = "fp32"
		return p
	})
	batches, sentences := Probe(probe.Key{}, plain, nil).Unbucketed(reviews, 32), 0
	for _, batch := range batches {
		sentences += batch.Sentences
	}

	var tunedSeconds, plainSeconds float64
	for b.Loop() {
		tunedSeconds += cpuTime(b, func() {
			_, err := tuned.Score(b.Context(), reviews...)
			testenv.Check(b, err)
		})
		plainSeconds += cpuTime(b, func() {
			for _, batch := range batches {
				testenv.Check(b, batch.Run())
			}
		})
	}
	b.ReportMetric(float64(sentences), "sentences")
	b.ReportMetric(float64(sentences*b.N)/tunedSeconds, "tuned/cpu-s")
	b.ReportMetric(float64(sentences*b.N)/plainSeconds, "plain/cpu-s")
	b.ReportMetric(plainSeconds/tunedSeconds, "ratio")
}

// BenchmarkWorkersAgainstThreads reports how much faster a batch on each core is than one batch on all of them.
func BenchmarkWorkersAgainstThreads(b *testing.B) {
	reviews := testenv.RealReviews(b, 500)
	workers := scorerOn(b, cpuPlan)
	threads, bundle, err := newScorer(b, Config{Device: "cpu", Workers: 1})
	testenv.Check(b, err)
	testenv.Check(b, threads.engine.close())
	testenv.Check(b, bundle.unpacked(func(dir string) error {
		return threads.load(dir, cpuPlan(bundle.manifest.Sizes), func(options *ort.SessionOptions) error {
			return options.SetIntraOpNumThreads(runtime.GOMAXPROCS(0))
		})
	}))
	var took [2]time.Duration
	for b.Loop() {
		for i, s := range []*Scorer{workers, threads} {
			began := time.Now()
			score(b, s, reviews...)
			took[i] += time.Since(began)
		}
	}
	b.ReportMetric(took[1].Seconds()/took[0].Seconds(), "ratio")
}
