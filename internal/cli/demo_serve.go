package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"opine/internal/dashboard"
	"opine/internal/kafka"
	"opine/internal/local"
	"opine/internal/settings"
	"opine/internal/worker"
)

const comeBack = "Your own reviews are kept when this ends. To see them again, run opine demo and follow its link."

// useOwnServers points the settings at the servers that keep the user's reviews, and starts those unless
// opine local runs them. Whatever the settings say, a demo never touches a real cluster.
func (a *app) useOwnServers(ctx context.Context, config local.Config) (started *local.Servers, err error) {
	addresses, notRunning := local.Discover()
	if notRunning != nil || config.Dir != "" {
		fmt.Fprintln(a.stderr, "Starting Kafka and ClickHouse...")
		if started, err = a.startServers(ctx, config); err != nil {
			return nil, err
		}
		addresses = started.Addresses
	}
	a.UseLocal(addresses)
	return started, nil
}

// demoWorker returns the settings of a worker that reads what publish sends.
func (a *app) demoWorker() (*settings.Worker, error) {
	topic, err := settings.PlainTopic(a.Topic)
	options := settings.DefaultWorker()
	options.Topics, options.Pipeline.PauseAfter = []worker.Topic{topic}, 0
	return options, err
}

// serveDemo serves the dashboard, with a worker for what is imported there, until it or one of the servers ends.
// They are nil where opine local runs them. A demo of the sample gives own, the place of the user's reviews.
func (a *app) serveDemo(ctx context.Context, page dashboardFlags, servers *local.Servers, own *local.Config) error {
	group, ctx := errgroup.WithContext(ctx)
	stopWorker, err := a.keepWorker(ctx)
	if err != nil {
		return err
	}
	defer stopWorker()
	page.besideWorker = true
	if own != nil {
		reviews := &ownReviews{app: *a, config: *own, page: page}
		defer reviews.close()
		page.Own = func() (*dashboard.Server, error) { return reviews.open(ctx) }
	}
	// The servers' addresses hold a password, and people forward what a demo prints.
	fmt.Println()
	if own == nil {
		fmt.Println(comeBack)
	}
	fmt.Println("This runs until Ctrl-C:")
	if servers != nil {
		group.Go(func() error { return servers.Wait(ctx) })
	}
	addresses := []string{dashboardPort, "0"}
	if page.listen != "" {
		addresses = []string{page.listen}
	}
	group.Go(func() error { return a.serveDashboard(ctx, page, addresses...) })
	return group.Wait()
}

// keepWorker starts a worker, and returns once a dashboard can see it. stop waits until it has ended.
func (a *app) keepWorker(ctx context.Context) (stop func(), _ error) {
	options, err := a.demoWorker()
	if err != nil {
		return nil, err
	}
	options.Pipeline.DrainTimeout = 5 * time.Second // Ctrl-C should be quick, and the next run goes on from there.
	db, err := a.OpenDB()
	if err != nil {
		return nil, err
	}
	defer db.Close()
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if err := a.runWorker(ctx, options); err != nil && ctx.Err() == nil {
			fmt.Fprintln(a.stderr, "Error: the worker has stopped, so nothing more is scored:", err)
		}
	}()
	stop = func() {
		cancel()
		<-ended
	}
	for {
		workers, _ := db.Workers(ctx) // The worker says what is wrong, and ends if it is not mended.
		if _, err := db.ActiveVersion(ctx); err == nil && len(workers) > 0 && db.CheckMigrated(ctx) == nil {
			return stop, nil
		}
		select {
		case <-ended: // The dashboard says that there is no worker.
			return stop, nil
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// ownReviews are the user's, beside a demo of the sample. Their servers start only when they are first asked for.
type ownReviews struct {
	// app is a copy, since its settings name other servers than the sample's.
	app    app
	config local.Config
	page   dashboardFlags

	mutex sync.Mutex
	// stops end what open has started, the last first.
	stops []func()
}

func (o *ownReviews) open(ctx context.Context) (*dashboard.Server, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	server, err := o.start(ctx)
	if err != nil {
		o.stop()
		return nil, errors.New(settings.HidePasswords(err.Error()))
	}
	fmt.Println(comeBack)
	return server, nil
}

func (o *ownReviews) start(ctx context.Context) (*dashboard.Server, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	servers, err := o.app.useOwnServers(ctx, o.config)
	if err != nil {
		return nil, err
	}
	if servers != nil {
		o.stops = append(o.stops, servers.Close)
	}
	client, err := o.app.OpenKafka(o.app.Topic)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	if err := client.EnsureTopic(ctx, kafka.DefaultPartitions); err != nil {
		return nil, err
	}
	stopWorker, err := o.app.keepWorker(ctx)
	if err != nil {
		return nil, err
	}
	o.stops = append(o.stops, stopWorker)
	server, closeServer, err := o.app.openDashboard(ctx, o.page)
	if err == nil {
		o.stops = append(o.stops, closeServer)
	}
	return server, err
}

func (o *ownReviews) close() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.stop()
}

func (o *ownReviews) stop() {
	for _, stop := range slices.Backward(o.stops) {
		stop()
	}
	o.stops = nil
}
