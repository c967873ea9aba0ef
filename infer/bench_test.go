package infer

import (
	"slices"
	"syscall"
	"testing"
	"time"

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
	var all job
	all.prepare(plain.encoder, reviews)
	sentences := 0
	for _, d := range all.drafts {
		sentences += len(d.sentences)
	}

	var tunedSeconds, plainSeconds float64
	for b.Loop() {
		tunedSeconds += cpuTime(b, func() {
			_, err := tuned.Score(b.Context(), reviews...)
			testenv.Check(b, err)
		})
		plainSeconds += cpuTime(b, func() {
			for batch := range slices.Chunk(all.windows, 32) {
				padded := shape{rows: len(batch), side: plain.session.plan.minSide()}
				for _, w := range batch {
					padded.tokens, padded.side = max(padded.tokens, len(w.tokens)), max(padded.side, len(w.wordTokens))
				}
				testenv.Check(b, plain.session.run(batch, padded, plain.threshold))
			}
		})
	}
	b.ReportMetric(float64(sentences), "sentences")
	b.ReportMetric(float64(sentences*b.N)/tunedSeconds, "tuned/cpu-s")
	b.ReportMetric(float64(sentences*b.N)/plainSeconds, "plain/cpu-s")
	b.ReportMetric(plainSeconds/tunedSeconds, "ratio")
}
