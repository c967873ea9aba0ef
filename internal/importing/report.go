package importing

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"

	"opine/internal/flow"
	"opine/internal/record"
	"opine/internal/store"
)

const (
	// reportInterval is how often a sender says how far it has come, and learns whether its import was undone.
	reportInterval = 2 * time.Second
	// reportTimeout is the most that a database which is down holds up the sending.
	reportTimeout = 5 * time.Second
	// silenceUntilInterrupted is how long an import whose sender was killed still shows as being sent.
	silenceUntilInterrupted = 20 * time.Second
)

// reporter keeps an import's row in the history up to date while it is sent. Sending never depends on it.
type reporter struct {
	to  Destination
	one record.Import
	// ctx outlasts the sender's, so that an interrupted import is reported too.
	ctx context.Context
	// stop ends the reports. It is nil if the database did not take the first.
	stop   func()
	undone atomic.Bool

	mutex  sync.Mutex
	report store.Report
}

func startReporting(ctx context.Context, to Destination, one record.Import, in File) *reporter {
	r := &reporter{to: to, one: one, ctx: context.WithoutCancel(ctx)}
	r.report = store.Report{Author: to.Author, Rows: in.Len(), Layout: in.layout}
	if in.layout != nil {
		to.Reading.ExportedAt = ""                     // Next month's file has another.
		r.report.Choices, _ = json.Marshal(to.Reading) // Options has refused a number that JSON cannot hold.
	}
	if to.DB == nil || r.save() != nil {
		return r
	}
	ctx, cancel := context.WithCancel(ctx)
	var reporting sync.WaitGroup
	reporting.Go(func() {
		for flow.Sleep(ctx, reportInterval) == nil {
			_ = r.save() // The next one makes up for it.
			undos, _ := to.DB.Undos(ctx)
			if undos.Has(one.ID) {
				r.undone.Store(true)
			}
		}
	})
	r.stop = func() {
		cancel()
		reporting.Wait()
	}
	return r
}

func (r *reporter) count(sent, rejected int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.report.Sent, r.report.Rejected = sent, rejected
}

// end makes the last report. whole says that the file was sent to its end.
func (r *reporter) end(whole bool) error {
	if r.stop == nil {
		return nil
	}
	r.stop()
	r.report.Ended, r.report.Whole = true, whole
	return r.save()
}

func (r *reporter) save() error {
	ctx, cancel := context.WithTimeout(r.ctx, reportTimeout)
	defer cancel()
	r.mutex.Lock()
	report := r.report
	r.mutex.Unlock()
	// The ends only tell how far scoring has come, so an import that Kafka has failed is reported without new ones.
	asking, stopAsking := context.WithTimeout(ctx, reportTimeout/2)
	defer stopAsking()
	if extents, err := r.to.Topic.Extents(asking); err == nil {
		report.To = map[int32]int64{}
		for partition, extent := range extents {
			report.To[partition.ID] = extent.End
		}
	}
	if report.From == nil {
		report.From = report.To
	}
	r.mutex.Lock()
	r.report.From, r.report.To = report.From, report.To
	r.mutex.Unlock()
	return r.to.DB.SaveImports(ctx, store.Import{
		Import: r.one, Topic: r.to.Topic.Topic(), Report: &report, ReportedAt: time.Now(),
	})
}
