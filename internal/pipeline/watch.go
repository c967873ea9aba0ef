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

// snapshot is what the servers said at one time. While one is down, its figures are missing and never stale.
type snapshot struct {
	unready error
	gauges  []prometheus.Metric
}

// gauge adds a figure. Labels are names and values in turn.
func (s *snapshot) gauge(name, help string, value float64, labels ...string) {
	fixed := prometheus.Labels{}
	for pair := range slices.Chunk(labels, 2) {
		fixed[pair[0]] = pair[1]
	}
	s.gauges = append(s.gauges,
		prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, fixed), prometheus.GaugeValue, value))
}

// latestSnapshot gives Prometheus the monitor's last snapshot, so that a scrape never waits for a server.
type latestSnapshot struct{ *Monitor }

func (latestSnapshot) Describe(chan<- *prometheus.Desc) {}

func (s latestSnapshot) Collect(out chan<- prometheus.Metric) {
	latest := *s.snapshot.Load()
	latest.gauges = slices.Clip(latest.gauges)
	ready := 0.0
	if latest.unready == nil {
		ready = 1
	}
	latest.gauge("opine_ready", "1 while /readyz passes.", ready)
	for _, gauge := range latest.gauges {
		out <- gauge
	}
}

// watch keeps the monitor's readiness, lag and incidents up to date until ctx ends.
func (p *Pipeline) watch(ctx context.Context, fetcher *consumer.Consumer) {
	defer p.monitor.snapshot.Store(&snapshot{unready: errors.New("stopping")})
	for pause := time.Duration(0); flow.Sleep(ctx, pause) == nil; {
		s := &snapshot{}
		partitions, member := fetcher.Partitions()
		if member {
			pause = watchInterval
			if err := p.measure(ctx, s, partitions); err != nil {
				s.unready = errors.New("cannot reach Kafka or ClickHouse")
			}
		} else {
			pause = idlePoll
			s.unready = errors.New("not a member of the consumer group")
		}
		p.monitor.snapshot.Store(s)
	}
}

// measure adds the incidents, the figures' age and the lag of the assigned partitions to a snapshot.
func (p *Pipeline) measure(ctx context.Context, s *snapshot, assigned []record.Partition) (err error) {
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
	for _, incidentType := range record.IncidentTypes() {
		s.gauge("opine_incident_partitions",
			"Partitions that are paused, or had an incident of another kind within a day.", counts[incidentType],
			"kind", string(incidentType))
	}
	refreshed, err := aggregate.New(p.db).RefreshedAt(ctx)
	if err != nil {
		return err
	}
	if refreshed != nil {
		s.gauge("opine_rollup_age_seconds", "Age of the oldest change that the figures lack, or 0.",
			max(0, time.Since(*refreshed).Seconds()))
	}
	lags, err := Lags(ctx, p.ledger, p.clients)
	if err != nil {
		return err
	}
	for _, lag := range lags {
		if !slices.Contains(assigned, lag.Partition) {
			continue
		}
		labels := []string{"topic", lag.Partition.Topic, "partition", fmt.Sprint(lag.Partition.ID)}
		s.gauge("opine_lag_records", "Offsets that are not stored yet, in this worker's partitions.",
			float64(lag.Records()), labels...)
		age, err := lag.Age(ctx)
		if err != nil {
			return err
		}
		s.gauge("opine_lag_seconds", "Age of the first record that is not stored yet.", age.Seconds(), labels...)
	}
	return nil
}
