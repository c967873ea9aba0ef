package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"opine/aggregate"
	"opine/consumer"
	"opine/internal/flow"
	"opine/internal/record"
)

const (
	watchInterval = 5 * time.Second
	watchTimeout  = 20 * time.Second
	// IncidentPeriod is for how long an incident shows in metrics and in status.
	IncidentPeriod = 24 * time.Hour
)

// sighting is what one look at the servers showed. Where one is down, figures are missing and never stale.
type sighting struct {
	unready error
	gauges  []prometheus.Metric
}

// gauge adds a figure. Labels are names and values in turn.
func (s *sighting) gauge(name, help string, value float64, labels ...string) {
	fixed := prometheus.Labels{}
	for pair := range slices.Chunk(labels, 2) {
		fixed[pair[0]] = pair[1]
	}
	s.gauges = append(s.gauges, prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, fixed), prometheus.GaugeValue, value))
}

// sightings gives Prometheus the latest, so that a scrape never waits for a server.
type sightings struct{ *Monitor }

func (sightings) Describe(chan<- *prometheus.Desc) {}

func (s sightings) Collect(out chan<- prometheus.Metric) {
	latest := *s.sighting.Load()
	latest.gauges = slices.Clip(latest.gauges)
	latest.gauge("opine_ready", "1 while /readyz passes.", map[bool]float64{true: 1}[latest.unready == nil])
	for _, gauge := range latest.gauges {
		out <- gauge
	}
}

// watch keeps the monitor's readiness, lag and incidents up to date until ctx ends.
func (p *Pipeline) watch(ctx context.Context, fetcher *consumer.Consumer) {
	defer p.monitor.sighting.Store(&sighting{unready: errors.New("stopping")})
	for pause := time.Duration(0); flow.Sleep(ctx, pause) == nil; {
		s := &sighting{}
		if partitions, member := fetcher.Partitions(); !member {
			s.unready, pause = errors.New("not a member of the consumer group"), idlePoll
		} else if pause = watchInterval; p.look(ctx, s, partitions) != nil {
			s.unready = errors.New("cannot reach Kafka or ClickHouse")
		}
		p.monitor.sighting.Store(s)
	}
}

func (p *Pipeline) look(ctx context.Context, s *sighting, assigned []record.Partition) (err error) {
	defer func() { p.log.Debug("looked at the servers", zap.Error(err)) }()
	ctx, cancel := context.WithTimeout(ctx, watchTimeout)
	defer cancel()
	incidents, err := p.ledger.Incidents(ctx, IncidentPeriod)
	if err != nil {
		return err
	}
	counts := map[record.IncidentType]float64{}
	for _, incident := range incidents {
		counts[incident.Type]++
	}
	for _, kind := range record.IncidentTypes() {
		s.gauge("opine_incident_partitions", "Partitions that are paused, or had an incident of another kind within a day.", counts[kind], "kind", string(kind))
	}
	refreshed, err := aggregate.New(p.db).RefreshedAt(ctx)
	if err != nil {
		return err
	} else if refreshed != nil {
		s.gauge("opine_rollup_age_seconds", "Time since the roll-ups were refreshed.", max(0, time.Since(*refreshed).Seconds()))
	}
	lags, err := Lags(ctx, p.ledger, p.clients)
	for _, lag := range lags {
		if slices.Contains(assigned, lag.Partition) && err == nil {
			labels := []string{"topic", lag.Partition.Topic, "partition", fmt.Sprint(lag.Partition.ID)}
			s.gauge("opine_lag_records", "Offsets that are not stored yet, in this worker's partitions.", float64(lag.Records()), labels...)
			var age time.Duration
			if age, err = lag.Age(ctx); err == nil {
				s.gauge("opine_lag_seconds", "Age of the first record that is not stored yet.", age.Seconds(), labels...)
			}
		}
	}
	return err
}
