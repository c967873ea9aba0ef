package store

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"opine/internal/manual"
)

//go:embed sql/select_user.sql
var selectUser string

// MigrationGrants returns those that migrating needs on a database that holds rows.
func MigrationGrants() ([]string, error) {
	migrations, err := knownMigrations()
	return grantsFor(migrations), err
}

func grantsFor(migrations []migration) []string {
	grants := []string{"CREATE TABLE", "CREATE VIEW", "DROP TABLE"}
	for _, m := range migrations {
		for _, grant := range m.grants {
			if !slices.Contains(grants, grant) {
				grants = append(grants, grant)
			}
		}
	}
	return grants
}

// checkGrants fails with a GRANT statement for all that the user lacks of some grants on the database.
// ClickHouse would name only one at a time, and only halfway through a migration.
func (db *DB) checkGrants(ctx context.Context, grants []string) error {
	server, err := db.Server()
	if err != nil {
		return err
	}
	defer server.Close()
	on := fmt.Sprintf(" ON `%s`.*", db.Name()) // Open has checked the name.
	var missing []string
	for _, grant := range grants {
		var granted uint8
		if err := server.QueryRow(ctx, "CHECK GRANT "+grant+on).Scan(&granted); err != nil {
			return fmt.Errorf("check grant %s: %w", grant, err)
		}
		if granted == 0 {
			missing = append(missing, grant)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	var user string
	if err := server.QueryRow(ctx, selectUser).Scan(&user); err != nil {
		return fmt.Errorf("read the user's name: %w", err)
	}
	return manual.See(manual.ClickHouseLogin, fmt.Errorf(
		"user %s lacks grants\nTry: GRANT %s%s TO %[1]s, or opine migrate as a user who has them",
		user, strings.Join(missing, ", "), on))
}
