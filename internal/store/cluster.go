package store

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/manual"
)

const (
	// shardSuffix names a server's shard database, which holds its own rows. The main database
	// holds none, and reads from all shards under the same table names.
	shardSuffix = "_shard"
	// mostReplicas is 2 because a write waits for a majority. Of three replicas, one could lack it.
	mostReplicas = 2
)

var (
	//go:embed sql/select_layout.sql
	selectLayout string
	//go:embed sql/select_members.sql
	selectMembers string
)

// layout is what decides where a review is stored. It is zero on one server. A database remembers
// it in the comment of its first table, so it is set once, however many commands race.
type layout struct {
	Database string   `json:"database,omitempty"`
	Cluster  string   `json:"cluster,omitempty"`
	Weights  []uint32 `json:"weights,omitempty"`
}

// member is a server of a cluster.
type member struct {
	address string
	// shard and replica count from 0.
	shard, replica int
	replicated     bool
}

// Cluster returns the name of the cluster that the database is on, or is to be made on. It is
// empty for one server.
func (db *DB) Cluster(ctx context.Context) (string, error) {
	l, _, err := db.locate(ctx)
	return l.Cluster, err
}

// EachServer calls do with every server's shard database, all at once. It is for what a server
// does only to its own tables: ALTER, SYSTEM, and the system tables. Without a cluster, do gets the
// database itself. Either way its statements share a connection, and only ctx limits their time.
func (db *DB) EachServer(ctx context.Context, do func(server *DB) error) error {
	l, members, err := db.locate(ctx)
	if err != nil {
		return err
	}
	if l.Cluster == "" {
		return onOneConnection(db.options, do)
	}
	return db.visit(members, db.Name()+shardSuffix, func(server *DB, _ member) error { return do(server) })
}

// Gather runs a query of one value on every server, as EachServer does.
func Gather[T any](ctx context.Context, db *DB, query string) (values []T, _ error) {
	var mutex sync.Mutex
	err := db.EachServer(ctx, func(server *DB) error {
		var value T
		err := server.QueryRow(ctx, query).Scan(&value)
		mutex.Lock()
		defer mutex.Unlock()
		values = append(values, value)
		return err
	})
	return values, err
}

// visit connects to each member as the cluster lists it, with the DSN's login and TLS.
func (db *DB) visit(members []member, database string, do func(*DB, member) error) error {
	errs := make([]error, len(members))
	var visits sync.WaitGroup
	for i, m := range members {
		visits.Go(func() {
			options := db.options
			options.Addr, options.Protocol, options.Auth.Database = []string{m.address}, clickhouse.Native, database
			if err := onOneConnection(options, func(server *DB) error { return do(server, m) }); err != nil {
				errs[i] = fmt.Errorf("on server %s: %w", m.address, err)
			}
		})
	}
	visits.Wait()
	// A server that is down makes the others fail too, and waiting mends that.
	if i := slices.IndexFunc(errs, Outage); i >= 0 {
		return errs[i]
	}
	return cmp.Or(errs...)
}

// locate returns the database's layout, or the configured one if it is not made yet. It fails
// where the two differ, or where the cluster is not as it was.
func (db *DB) locate(ctx context.Context) (l layout, members []member, _ error) {
	stored, made, err := db.storedLayout(ctx)
	if err != nil {
		return l, nil, err
	}
	if name := cmp.Or(db.cluster, stored.Cluster); name != "" {
		if l, members, err = db.readCluster(ctx, name); err != nil {
			return l, nil, err
		}
	}
	if made {
		err = l.mustMatch(db.Name(), stored)
	}
	return l, members, manual.See(manual.Cluster, err)
}

func (db *DB) storedLayout(ctx context.Context) (l layout, made bool, _ error) {
	var comment *string
	err := db.QueryRow(ctx, selectLayout).Scan(&comment)
	if err == nil && comment != nil {
		made, err = true, json.Unmarshal([]byte(cmp.Or(*comment, "{}")), &l)
	}
	if err != nil && !hasCode(err, unknownDatabase) {
		return l, false, fmt.Errorf("read the layout of database %s: %w", db.Name(), advise(err))
	}
	return l, made, nil
}

// mustMatch fails unless a database was made with this layout.
func (l layout) mustMatch(database string, stored layout) error {
	switch {
	case stored.Cluster == "" && l.Cluster != "":
		return fmt.Errorf("database %s was made for one server, not for cluster %s\n"+
			"Try: name a new database in --clickhouse, or leave out --clickhouse-cluster", database, l.Cluster)
	case stored.Cluster != l.Cluster:
		return fmt.Errorf("database %s is on cluster %s\nTry: --clickhouse-cluster %[2]s", database, stored.Cluster)
	case stored.Database != l.Database:
		return fmt.Errorf("database %s is a part of database %s\nTry: name %[2]s in --clickhouse",
			database, stored.Database)
	case !slices.Equal(stored.Weights, l.Weights):
		return fmt.Errorf("database %s was made on shards of weights %v, and cluster %s now has %v\n"+
			"Try: put its shards back as they were, and fill a new database on a cluster of another name",
			database, stored.Weights, l.Cluster, l.Weights)
	}
	return nil
}

func (db *DB) readCluster(ctx context.Context, name string) (_ layout, members []member, _ error) {
	server, err := db.Server()
	if err != nil {
		return layout{}, nil, err
	}
	defer server.Close()
	l := layout{Database: db.Name(), Cluster: name}
	err = (&DB{Conn: server}).Each(ctx, selectMembers, []any{clickhouse.Named("cluster", name)},
		func(rows driver.Rows) error {
			var weight, replica uint32
			var host, port string
			var m member
			if err := rows.Scan(&weight, &replica, &host, &port, &m.replicated); err != nil {
				return err
			}
			switch {
			case replica == 1:
				l.Weights = append(l.Weights, weight)
			case !m.replicated:
				return errors.New(
					"a shard has replicas that nothing keeps alike\nTry: set internal_replication to true on it")
			case replica > mostReplicas:
				return fmt.Errorf("a shard has over %d replicas, so one could answer without the latest writes\n"+
					"Try: define a cluster with %[1]d of each shard's", mostReplicas)
			}
			m.address, m.shard, m.replica = net.JoinHostPort(host, port), len(l.Weights)-1, int(replica)-1
			members = append(members, m)
			return nil
		})
	if err == nil && len(members) == 0 {
		err = errors.New("the server has none of that name\nTry: one that SHOW CLUSTERS lists")
	}
	if err != nil {
		return l, nil, fmt.Errorf("cluster %s: %w", name, err)
	}
	return l, members, nil
}
