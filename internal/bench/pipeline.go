package bench

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"opine/internal/flow"
	"opine/internal/record"
)

const (
	// margin makes a backlog larger than the estimate, so that it most often lasts a stage's time at the first try.
	margin = 1.2
	// tick is how often the stage of delay publishes.
	tick = 50 * time.Millisecond
)

// lap is one backlog, from the first record fetched to the last one acknowledged.
type lap struct {
	load
	took, cpu time.Duration
}

func (l lap) speed() float64 { return float64(l.sentences) / l.took.Seconds() }

func (s *scratch) pipeline(ctx context.Context) error {
	before := s.scorer.Stats()
	l, err := s.longLap(ctx, max(s.speed, s.report.Model))
	if err != nil {
		return err
	}
	after := s.scorer.Stats()
	padding := float64(after.Padding - before.Padding)
	s.speed = l.speed()
	s.report.Pipeline, s.report.CPUHours = round(s.speed), round(l.cpu.Hours()*1e6/float64(l.reviews))
	s.report.Padding = new(round(padding / (padding + float64(after.Tokens-before.Tokens))))
	return nil
}

func (s *scratch) feed(ctx context.Context) error {
	defer s.inside.Playback()()
	l, err := s.longLap(ctx, s.speed)
	if err == nil {
		s.report.Feed, s.report.FeedPerCPUSecond = round(l.speed()), round(float64(l.sentences)/l.cpu.Seconds())
	}
	return err
}

// longLap returns a lap of the backlog that was asked for. Without one, it returns the first lap that lasts a stage's
// time, starting from a guess at the speed.
func (s *scratch) longLap(ctx context.Context, speed float64) (lap, error) {
	if s.Backlog > 0 {
		return s.lap(ctx, load{reviews: s.Backlog})
	}
	for {
		l, err := s.lap(ctx, ofSentences(margin*speed*s.Duration.Seconds()))
		if err != nil || l.took >= s.Duration {
			return l, err
		}
		speed = l.speed()
	}
}

func (s *scratch) lap(ctx context.Context, backlog load) (l lap, err error) {
	if l.load, err = s.publish(ctx, backlog); err != nil {
		return l, err
	}
	var began time.Time
	var cpuBefore time.Duration
	fetched, all := 0, make(chan struct{})
	reached := sync.OnceFunc(func() { close(all) })
	err = s.work(ctx, func(batch record.Batch) {
		if began.IsZero() {
			began, cpuBefore = time.Now(), cpuTime()
		}
		fetched += len(batch.Records)
		if fetched >= l.reviews {
			reached()
		}
	}, func(record.Batch) {
		l.took, l.cpu = time.Since(began), cpuTime()-cpuBefore
	}, func(ctx context.Context) error {
		select {
		case <-all:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	return l, err
}

// delay publishes at half of the pipeline's speed, and times each review from its record's stamp
// to its acknowledgement. The worker stays up until the last is stored, so that nothing is hurried.
func (s *scratch) delay(ctx context.Context) error {
	var delays []float64
	var stored atomic.Int64
	first, err := s.publish(ctx, load{sentences: 1}) // Once this is stored, the worker has started.
	if err != nil {
		return err
	}
	await := func(ctx context.Context, reviews int) (err error) {
		for err == nil && stored.Load() < int64(reviews) {
			err = flow.Sleep(ctx, tick)
		}
		return err
	}
	err = s.work(ctx, nil, func(batch record.Batch) {
		for _, r := range batch.Records {
			delays = append(delays, time.Since(r.Time).Seconds())
		}
		stored.Add(int64(len(batch.Records)))
	}, func(ctx context.Context) error {
		var sent load
		err := await(ctx, first.reviews)
		for began := time.Now(); err == nil && (sent.reviews == 0 || time.Since(began) < s.Duration); {
			var more load
			due := ofSentences(s.speed/2*time.Since(began).Seconds() - float64(sent.sentences))
			if more, err = s.publish(ctx, due); err == nil {
				sent = load{sent.reviews + more.reviews, sent.sentences + more.sentences}
				err = flow.Sleep(ctx, tick)
			}
		}
		if err != nil {
			return err
		}
		return await(ctx, first.reviews+sent.reviews)
	})
	if err != nil {
		return err
	}
	delays = slices.Sorted(slices.Values(delays[first.reviews:]))
	s.report.DelayMedian, s.report.DelayP99 = round(delays[len(delays)/2]), round(delays[len(delays)*99/100])
	return nil
}
