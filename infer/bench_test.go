package infer

import (
	"fmt"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	ort "github.com/yalue/onnxruntime_go"

	"opine/internal/probe"
	"opine/internal/testenv"
	"opine/schemas"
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

// BenchmarkRememberingAgainstNot reports how much faster a scorer is with a full memory of recent sentences, and the
// share of sentences that it spares the model. It does so for reviews that all differ, and for the same reviews again
// with one more sentence each.
func BenchmarkRememberingAgainstNot(b *testing.B) {
	const fresh, earlier = 400, 4000 // The earlier reviews have more sentences than are remembered.
	reviews := testenv.RealReviews(b, fresh+earlier)
	edited := slices.Clone(reviews[:fresh])
	for i := range edited {
		edited[i].Text += fmt.Sprintf("\nUpdate: it is now day %d, and the shop has still not answered my email.", i)
	}
	plain := scorerOn(b, cpuPlan)
	for b.Loop() {
		remembering := scorerWith(b, Config{Remember: 20_000}, cpuPlan)
		for _, review := range reviews[fresh:] { // Their findings do not matter here, so the model is left out.
			remembering.encoder.prepare(review).finish("", remembering.decoder)
		}
		compare := func(name string, reviews []schemas.Review) {
			var seconds, sentences [2]float64
			scorers, order := []*Scorer{remembering, plain}, []int{0, 1}
			for some := range slices.Chunk(reviews, 20) { // Short turns even out a machine's drift.
				for _, i := range order {
					before := scorers[i].Stats().Sentences
					seconds[i] += cpuTime(b, func() { score(b, scorers[i], some...) })
					sentences[i] += float64(scorers[i].Stats().Sentences - before)
				}
				slices.Reverse(order)
			}
			b.ReportMetric(seconds[1]/seconds[0], name+"-ratio")
			b.ReportMetric(1-sentences[0]/sentences[1], name+"-spared")
		}
		compare("new", reviews[:fresh])
		compare("edited", edited)
	}
}
