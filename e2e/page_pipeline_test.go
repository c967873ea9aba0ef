package e2e

import (
	"net/url"
	"syscall"
	"testing"

	"opine/internal/testenv"
)

func TestThePipelinePageKnowsWhetherAnyoneIsWorking(t *testing.T) {
	t.Parallel()
	s, b := newSetup(t), newBrowser(t)
	s.produce(t)
	worker := s.start(t, "run")
	dsn, err := url.Parse(s.dsn)
	testenv.Check(t, err)
	link := newProxy(t, listen(t), dsn.Host)
	dsn.Host = link.address()
	through := s
	through.dsn = dsn.String()
	home := dashboardOf(t, through.start(t, "dashboard", "--listen", "0"))
	const workers, stored, waiting = ".tile:nth-child(1) strong", ".tile:nth-child(2) strong", ".tile:nth-child(3) > :not(span)"

	worker.awaitSaying(t, "joined the consumer group")
	b.open(home)
	b.until(`document.querySelector(".selection")?.innerText.includes("A worker is waiting for them")`)
	b.open(home + "?page=pipeline")
	b.shows(workers, "1")
	b.shows(stored, "Never")
	b.shows(waiting, "0", "caught up")

	worker.signal(t, syscall.SIGINT).exits(t, 0)
	b.open(home + "?page=pipeline")
	b.shows(waiting, "0", "but no worker is running to score new ones")
	b.shows(".freshness a", "New reviews are not being scored")

	// A worker with other settings is alive, but scores nothing.
	s.produce(t, `{"id": "1", "text": "Fine."}`)
	s.start(t, "run", "--any-language")
	b.shows(waiting, "1", "and no worker is scoring their topic")
	b.shows("#workers b", "Writes nothing:")
	s.run(t, "status", "--window", "1ms").says(t, "no worker is scoring them", "has other settings")

	func() {
		link.stall.Lock()
		defer link.stall.Unlock()
		b.shows(".freshness", "The database is not answering. This page may be out of date.")
		b.shows(workers, "–")
	}()
	b.shows(workers, "1")
}
