package settings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"opine/internal/kafka"
	"opine/internal/local"
	"opine/internal/manual"
	"opine/internal/store"
)

// UseLocal points the settings at local servers, and forgets every login and cluster that was set.
func (s *Settings) UseLocal(addresses local.Addresses) {
	s.Brokers, s.ClickHouse = addresses.Brokers, addresses.ClickHouse
	s.clickHouseCluster, s.security = "", security{}
}

// findLocal returns the addresses of the running opine local, in place of a flag that is not set.
func findLocal(flag string) (local.Addresses, error) {
	addresses, err := local.Discover()
	if err != nil {
		err = fmt.Errorf("%s is not set, and %w\nTry: start opine local in another terminal, or set %[1]s", flag, err)
	}
	return addresses, manual.See(manual.NoServers, err)
}

// Cluster says how to reach the user's Kafka, or that of the running opine local.
func (s *Settings) Cluster() (kafka.Cluster, error) {
	if len(SplitList(s.Brokers)) == 0 {
		addresses, err := findLocal("--brokers")
		if err != nil {
			return kafka.Cluster{}, err
		}
		s.Brokers = addresses.Brokers
	}
	cluster, err := s.secureCluster(SplitList(s.Brokers))
	if err != nil {
		return kafka.Cluster{}, InvalidError{manual.See(manual.KafkaLogin, err)}
	}
	return cluster, nil
}

// OpenKafka returns a client for one topic of that cluster.
func (s *Settings) OpenKafka(topic string) (*kafka.Client, error) {
	if !topicName.MatchString(topic) {
		return nil, InvalidError{fmt.Errorf("only run takes several topics, and --topic is %q", topic)}
	}
	cluster, err := s.Cluster()
	if err != nil {
		return nil, err
	}
	return kafka.New(cluster, topic), nil
}

// OpenDB returns the user's database, or that of the running opine local.
func (s *Settings) OpenDB() (*store.DB, error) {
	if s.ClickHouse == "" {
		addresses, err := findLocal("--clickhouse")
		if err != nil {
			return nil, err
		}
		s.ClickHouse = addresses.ClickHouse
	}
	return s.openDSN(s.ClickHouse)
}

// OpenOtherDB returns the database of that name on the same server as OpenDB's.
func (s *Settings) OpenOtherDB(name string) (*store.DB, error) {
	db, err := s.OpenDB() // It finds and checks the DSN.
	if err != nil {
		return nil, err
	}
	db.Close()
	dsn, err := url.Parse(s.ClickHouse)
	if err != nil {
		return nil, err
	}
	query := dsn.Query()
	query.Del("database")
	dsn.Path, dsn.RawQuery = "/"+name, query.Encode()
	return s.openDSN(dsn.String())
}

func (s *Settings) openDSN(dsn string) (*store.DB, error) {
	password, passwordErr := ReadSecret("--clickhouse-password-file", s.clickHousePasswordFile)
	certificates, err := s.clickHouseFiles.load("--clickhouse")
	if err = cmp.Or(passwordErr, err); err != nil {
		return nil, InvalidError{manual.See(manual.ClickHouseLogin, err)}
	}
	db, err := store.Open(store.Config{DSN: dsn, Cluster: s.clickHouseCluster, Password: password, TLS: certificates})
	if err != nil {
		return nil, InvalidError{manual.See(manual.ClickHouseLogin, err)}
	}
	return db, nil
}

// OpenMigrated is OpenDB for a database whose tables and views must be up to date.
func (s *Settings) OpenMigrated(ctx context.Context) (*store.DB, error) {
	db, err := s.OpenDB()
	if err != nil {
		return nil, err
	}
	if err := db.CheckMigrated(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// OpenActive is OpenMigrated for a database on which a worker must have run. It also returns the active version.
func (s *Settings) OpenActive(ctx context.Context) (*store.DB, store.Version, error) {
	db, err := s.OpenMigrated(ctx)
	if err != nil {
		return nil, store.Version{}, err
	}
	version, err := db.ActiveVersion(ctx)
	if errors.Is(err, store.ErrNoVersion) {
		err = fmt.Errorf("nothing has run on database %s yet\nTry: opine run, or name another in --clickhouse",
			db.Name())
	}
	if err != nil {
		return nil, version, errors.Join(err, db.Close())
	}
	return db, version, nil
}
