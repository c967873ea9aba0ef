package worker

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/google/uuid"
	"go.uber.org/zap"

	"opine/internal/flow"
	"opine/internal/record"
	"opine/internal/store"
)

const (
	// ratePeriod is long, since a busy worker may store nothing for many seconds and then a large batch.
	ratePeriod = time.Minute
	// firstBeatRetry is short, so that a worker is seen soon after it has made the tables.
	firstBeatRetry = 500 * time.Millisecond
	// lastBeatTimeout is the most that a ClickHouse which is down adds to a stop.
	lastBeatTimeout = 2 * time.Second
)

// heartbeat tells the database that this worker is alive, and how it is doing.
type heartbeat struct {
	db      *store.DB
	log     *zap.Logger
	started time.Time

	mutex  sync.Mutex
	worker store.Worker
	// recent has the batches of the last ratePeriod, the oldest first.
	recent []storedBatch
}

type storedBatch struct {
	at      time.Time
	records int
}

func (w *Worker) newHeartbeat() *heartbeat {
	host, _ := os.Hostname() // It only labels the worker for a reader.
	return &heartbeat{
		db: w.db, log: w.log, started: time.Now(),
		worker: store.Worker{ID: uuid.New(), Host: host, Topics: w.topicNames()},
	}
}

// start beats until stop is called, which says that the worker has stopped. So it goes on while the worker drains.
func (h *heartbeat) start(ctx context.Context) (stop func()) {
	ctx = context.WithoutCancel(ctx)
	beating, cancel := context.WithCancel(ctx)
	var done sync.WaitGroup
	done.Go(func() {
		for pause, next := time.Duration(0), firstBeatRetry; flow.Sleep(beating, pause) == nil; pause = next {
			if h.beat(beating, store.HeartbeatInterval*2, false) {
				next = store.HeartbeatInterval
			}
		}
	})
	return func() {
		cancel()
		done.Wait()
		h.beat(ctx, lastBeatTimeout, true)
	}
}

// beat reports whether it was stored. The stages warn of an outage, so this does not.
func (h *heartbeat) beat(ctx context.Context, timeout time.Duration, stopped bool) bool {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := h.db.SaveHeartbeat(ctx, h.current(), stopped)
	if err != nil {
		h.log.Debug("cannot store a heartbeat", zap.Error(err))
	}
	return err == nil
}

func (h *heartbeat) current() store.Worker {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for len(h.recent) > 0 && time.Since(h.recent[0].at) > ratePeriod {
		h.recent = h.recent[1:]
	}
	worker, seconds := h.worker, min(time.Since(h.started), ratePeriod).Seconds()
	for _, batch := range h.recent {
		worker.StoredRate += float64(batch.records) / seconds
	}
	return worker
}

// counting returns what to do with each stored batch, before next.
func (h *heartbeat) counting(next func(record.Batch)) func(record.Batch) {
	return func(batch record.Batch) {
		h.mutex.Lock()
		h.recent = append(h.recent, storedBatch{time.Now(), len(batch.Records)})
		h.mutex.Unlock()
		next(batch)
	}
}

// setBlocked says why the worker may write nothing, or with nil that it may write again.
func (h *heartbeat) setBlocked(why error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.worker.Blocked = ""
	if why != nil {
		h.worker.Blocked = why.Error()
	}
}
