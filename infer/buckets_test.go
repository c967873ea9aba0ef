package infer

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

var testSizes = sizes{Corners: 12, Regions: 24, MaxWords: 64, MaxTokens: 128}

func windowOf(tokens int) *window {
	return &window{tokens: make([]uint32, tokens), wordTokens: make([]int32, min(tokens-1, testSizes.MaxWords+1))}
}

func TestBucketsFlushWhenFullAtTheDeadlineAndWhenNoMoreCanCome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := cpuPlan(testSizes)
		jobs, batches := make(chan *job), make(chan []waiter)
		go func() { _ = newBuckets(func() plan { return p }, time.Second).run(t.Context(), jobs, batches) }()
		start := time.Now()
		expect := func(rows, tokens int, after time.Duration) {
			t.Helper()
			batch := <-batches
			if len(batch) != rows || len(batch[0].window.tokens) != tokens || time.Since(start) != after {
				t.Fatalf("got %d windows of %d tokens after %s, want %d of %d after %s",
					len(batch), len(batch[0].window.tokens), time.Since(start), rows, tokens, after)
			}
		}

		jobs <- &job{windows: []*window{windowOf(20)}}
		full := p.tokens / 8
		for range full + 1 {
			jobs <- &job{windows: []*window{windowOf(8)}}
		}
		expect(full, 8, 0)
		time.Sleep(time.Second / 2)
		jobs <- &job{windows: []*window{windowOf(20), windowOf(8), windowOf(30)}}
		expect(2, 8, time.Second)
		expect(2, 20, time.Second)
		jobs <- nil
		expect(1, 30, time.Second)
		jobs <- &job{windows: []*window{windowOf(9)}}
		close(jobs)
		expect(1, 9, time.Second)
		if _, open := <-batches; open {
			t.Error("a batch came from empty buckets")
		}
	})
}

func TestEveryBatchFitsItsShapeAndItsBudget(t *testing.T) {
	for _, p := range []plan{cpuPlan(testSizes), cudaPlan(testSizes)} {
		for tokens := 3; tokens <= testSizes.MaxTokens; tokens++ {
			w := windowOf(tokens)
			bucket := p.bucket(w)
			for _, rows := range []int{1, (p.full(bucket).Rows + 1) / 2, p.full(bucket).Rows} {
				s := p.shape(slices.Repeat([]*window{w}, rows))
				switch {
				case s.Rows < rows || s.Tokens < tokens || s.Side < len(w.wordTokens) ||
					s.Side*s.Side < testSizes.Corners:
					t.Errorf("%s: %+v does not hold %d windows of %d tokens", p.graph, s, rows, tokens)
				case s.Rows*s.Tokens > p.tokens || s.Rows*s.Side*s.Side > p.cells:
					t.Errorf("%s: %+v is over budget", p.graph, s)
				case p.fewShapes && !slices.Contains(p.shapes(bucket), s):
					t.Errorf("%s: %+v is never warmed", p.graph, s)
				}
			}
		}
	}
}
