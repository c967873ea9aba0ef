package ops

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"opine/aggregate"
	"opine/internal/manual"
	"opine/internal/pipeline"
	"opine/internal/store"
)

// The oldest ClickHouse that is supported.
const oldestMajor, oldestMinor = 25, 8

// staleFigures is how long a change may go uncounted before that is a fault.
const staleFigures = 10 * time.Minute

// checkDatabase returns the active version, if there is one.
func (d Doctor) checkDatabase(ctx context.Context) (version store.Version) {
	if d.DB == nil || !d.Check(ctx, "ClickHouse",
		"check that it runs, and the host, port, user and password in --clickhouse", d.checkServer) {
		return version
	}
	d.Check(ctx, "grants", "", func(ctx context.Context) (string, error) {
		return "the user may do all that opine does", checkGrants(ctx, d.DB)
	})
	if cluster, err := d.DB.Cluster(ctx); err == nil && cluster != "" { // The next check reports an error.
		d.Check(ctx, "cluster",
			"check that each server runs, can be reached at its address in system.clusters, and has the user",
			d.checkCluster)
	}
	migrated := false
	d.Check(ctx, "migrations", "opine migrate", func(ctx context.Context) (string, error) {
		err := d.DB.CheckMigrated(ctx)
		migrated = err == nil
		if errors.Is(err, store.ErrNotMigrated) {
			err = warning{fmt.Errorf("%w, or opine run without --no-migrate", err)}
		}
		return fmt.Sprintf("database %s is up to date", d.DB.Name()), err
	})
	if !migrated {
		return version
	}
	d.Check(ctx, "version", "", func(ctx context.Context) (_ string, err error) {
		version, err = d.DB.ActiveVersion(ctx)
		if errors.Is(err, store.ErrNoVersion) {
			return "none yet: the first opine run registers one", nil
		}
		return version.ID + " is active", err
	})
	d.Check(ctx, "dropped versions", "", d.checkDropped)
	d.Check(ctx, "figures", "opine report --refresh, which counts them or says why it cannot", d.checkFigures)
	d.Check(ctx, "erasures", "opine erase --again", d.checkErasuresInDatabase)
	d.Check(ctx, "incidents", "", func(ctx context.Context) (string, error) {
		incidents, err := d.DB.Ledger(version.ID).Incidents(ctx, pipeline.IncidentPeriod)
		if len(incidents) > 0 {
			first := incidents[0]
			err = warning{manual.See(first.Type.Place(), fmt.Errorf("%s: %s (opine status lists all %d)\nTry: %s",
				first.Partition, first.Type.Summary(), len(incidents), first.Type.Remedy()))}
		}
		return "none within a day", err
	})
	return version
}

func (d Doctor) checkFigures(ctx context.Context) (string, error) {
	refreshed, err := aggregate.New(d.DB).RefreshedAt(ctx)
	if refreshed != nil && time.Since(*refreshed) > staleFigures {
		err = fmt.Errorf("they lack the changes since %s UTC", refreshed.UTC().Format(time.DateTime))
	}
	return "no change has waited long to be counted", err
}

func (d Doctor) checkDropped(ctx context.Context) (string, error) {
	h, err := d.DB.History(ctx)
	if err != nil {
		return "", err
	}
	unfreed, err := d.DB.Unfreed(ctx, h)
	if len(unfreed) > 0 {
		err = warnf("version %s is dropped, but still takes room\nTry: opine versions drop %[1]s", unfreed[0].ID)
	}
	return "none takes any room", err
}

func (d Doctor) checkServer(ctx context.Context) (string, error) {
	if err := d.DB.Reach(ctx); err != nil {
		return "", err
	}
	server, err := d.DB.Server()
	if err != nil {
		return "", err
	}
	defer server.Close()
	about, err := server.ServerVersion()
	if err != nil {
		return "", err
	}
	v := about.Version
	if v.Major < oldestMajor || v.Major == oldestMajor && v.Minor < oldestMinor {
		return "", fmt.Errorf("version %s is too old\nTry: upgrade to %d.%d or later", v, oldestMajor, oldestMinor)
	}
	return "version " + v.String(), nil
}

func (d Doctor) checkCluster(ctx context.Context) (string, error) {
	err := d.DB.EachServer(ctx, func(share *store.DB) error { return checkGrants(ctx, share) })
	if _, mild := errors.AsType[warning](err); mild {
		err = warning{err}
	}
	return "every server answers, and has the grants", err
}

// checkGrants fails without those of a worker, and warns of those that only some commands need.
func checkGrants(ctx context.Context, db *store.DB) error {
	server, err := db.Server()
	if err != nil {
		return err
	}
	defer server.Close()
	toMigrate, err := store.MigrationGrants()
	if err != nil {
		return err
	}
	var missing, uses []string
	on := fmt.Sprintf(" ON `%s`.*", db.Name()) // store.Open has checked the name.
	for _, need := range []struct{ grant, use string }{
		{"SELECT, INSERT" + on, "run"},
		{
			strings.Join(toMigrate, ", ") + on + ", TABLE ENGINE ON MergeTree, TABLE ENGINE ON ReplacingMergeTree",
			"migrate",
		},
		{"ALTER DELETE" + on + ", SELECT ON system.parts", "erase and drop versions"},
	} {
		var granted uint8
		if err := server.QueryRow(ctx, "CHECK GRANT "+need.grant).Scan(&granted); err != nil {
			return err
		} else if granted == 0 {
			missing, uses = append(missing, need.grant), append(uses, need.use)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	err = fmt.Errorf("the user may not %s\nTry: GRANT %s", strings.Join(uses, ", or "), strings.Join(missing, ", "))
	if uses[0] != "run" {
		err = warning{err}
	}
	return err
}
