package store

import (
	"context"
	"maps"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
)

// longestStatement bounds a mutation, which takes as long as the data is large. The driver
// would give up after five minutes. A server that has gone is noticed sooner, by TCP's keepalive.
const longestStatement = 24 * time.Hour

// commonSettings go with every query, to any release of ClickHouse.
func commonSettings() clickhouse.Settings {
	return clickhouse.Settings{
		// An asynchronous insert would only add delay to rows that are batched already.
		"async_insert": 0,
		// A replicated table would drop a block that it has seen, even one that a restore took away.
		"insert_deduplicate": 0,
		// A server of ClickHouse Cloud then catches up before it answers, so it shows no old version or
		// missing erasure. Replicated tables ignore this while inserts run side by side, as workers' do.
		// There the quorum does it: a majority of two replicas is both, and no shard may have more.
		"select_sequential_consistency": 1,
		"insert_quorum":                 "auto",
		// On a cluster an insert returns once its shards have it, and no read leaves a shard out.
		"distributed_foreground_insert": 1,
		"skip_unavailable_shards":       0,
		// Subqueries and INSERT SELECT then see the whole cluster, as they would see one server.
		"distributed_product_mode":           "global",
		"parallel_distributed_insert_select": 0,
	}
}

// settingsFor returns those that only some releases need. A release refuses a setting that it does not know.
func settingsFor(server *clickhouse.ServerVersion) clickhouse.Settings {
	since := func(year, month uint64) bool {
		return server.Version.Major > year || server.Version.Major == year && server.Version.Minor >= month
	}
	settings := clickhouse.Settings{}
	if since(26, 2) {
		settings["deduplicate_insert"] = "disable" // It overrides insert_deduplicate.
	}
	if !since(26, 7) {
		// With it, 25.8 cannot take the length of a view's column that has a dot in its name.
		settings["optimize_functions_to_subcolumns"] = 0
	}
	return settings
}

// dialWithSettings gives each new connection the settings for its own server, since a server may be
// upgraded under a running worker. The driver tells a release only once it is connected, so this asks first.
func dialWithSettings(
	ctx context.Context, id int, options *clickhouse.Options, dial clickhouse.Dial,
) (clickhouse.DialResult, error) {
	return clickhouse.DefaultDialStrategy(ctx, id, options,
		func(ctx context.Context, address string, options *clickhouse.Options) (clickhouse.DialResult, error) {
			server, err := serverVersion(*options, address)
			if err != nil {
				return clickhouse.DialResult{}, err
			}
			own := *options
			own.Settings = maps.Clone(options.Settings)
			maps.Copy(own.Settings, settingsFor(server))
			return dial(ctx, address, &own)
		})
}

func serverVersion(options clickhouse.Options, address string) (*clickhouse.ServerVersion, error) {
	options.Addr, options.DialStrategy = []string{address}, nil
	conn, err := clickhouse.Open(&options)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return conn.ServerVersion()
}

// onOneConnection calls do with a connection of its own, on which a statement may take long. Statements
// that follow each other then reach the same server, even behind a load balancer.
func onOneConnection(options clickhouse.Options, do func(*DB) error) error {
	options.ReadTimeout, options.ConnMaxLifetime = longestStatement, longestStatement
	conn, err := clickhouse.Open(&options)
	if err != nil {
		return err
	}
	defer conn.Close()
	return do(&DB{Conn: conn, options: options})
}
