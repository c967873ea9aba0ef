package infer

import (
	"sync/atomic"
	"time"
)

// Stats counts what a Scorer has done since it was made.
type Stats struct {
	// Batches is how often the model ran on reviews, and Capacity how many sentences those runs had room for.
	Batches, Sentences, Capacity int64
	// Tokens are those of the sentences, and Padding those that only filled the batches up.
	Tokens, Padding int64
	// Preparing is the time spent on cleaning, splitting and tokenising, and Running that in the model, summed over
	// runners.
	Preparing, Running time.Duration
	// Budget is the most tokens in a batch now. It falls when the device runs out of memory.
	Budget int64
}

// Stats can be called at any time.
func (s *Scorer) Stats() Stats {
	m := &s.meter
	return Stats{
		Batches: m.batches.Load(), Sentences: m.sentences.Load(), Capacity: m.capacity.Load(),
		Tokens: m.tokens.Load(), Padding: m.padding.Load(),
		Preparing: time.Duration(m.preparing.Load()), Running: time.Duration(m.running.Load()),
		Budget: s.engine.budget.Load(),
	}
}

type meter struct {
	batches, sentences, capacity, tokens, padding, preparing, running atomic.Int64
}

func (m *meter) add(windows []*window, padded shape, p plan) {
	tokens := 0
	for _, w := range windows {
		tokens += len(w.tokens)
	}
	m.batches.Add(1)
	m.sentences.Add(int64(len(windows)))
	m.capacity.Add(int64(p.full(p.bucket(windows[0])).Rows))
	m.tokens.Add(int64(tokens))
	m.padding.Add(int64(padded.Rows*padded.Tokens - tokens))
}
