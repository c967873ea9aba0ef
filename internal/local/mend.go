package local

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"opine/internal/store"
)

// Under release 0.1.0, the engine went on working on a full disk, and cut short the files that it wrote.
// With one of those it cannot start. This file mends such a folder. In the engine's data folder:
//
//	metadata/DATABASE.sql        defines a database
//	metadata/DATABASE/NAME.sql   defines a table or a view, and gives its UUID
//	metadata_dropped/*.UUID.sql  defined a table that waits to be removed
//	store/UUI/UUID               holds a table's rows, and data/DATABASE/NAME is a link to it

// Release 0.1.0 had roll-ups, which a migration drops. Each kept its rows in a table that is named after its UUID.
const (
	rollupSuffix    = "_rollup.sql"
	innerPrefix     = "%2Einner_id%2E"
	temporaryPrefix = "%2Etmp%2Einner_id%2E"
)

var anyUUID = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// dataFolder is the engine's.
type dataFolder string

func (d dataFolder) path(names ...string) string {
	return filepath.Join(append([]string{string(d)}, names...)...)
}

func (d dataFolder) glob(pattern string) []string {
	paths, _ := fs.Glob(os.DirFS(string(d)), pattern) // Only a wrong pattern fails.
	for i, path := range paths {
		paths[i] = d.path(path)
	}
	return paths
}

// isCut reports whether a file lacks the line end that the engine writes last.
func isCut(path string) bool {
	content, err := os.ReadFile(path)
	return err == nil && !bytes.HasSuffix(content, []byte("\n"))
}

// mend leaves a sound folder as it is. It removes no rows but a roll-up's, and can be interrupted.
func (d dataFolder) mend(ctx context.Context) error {
	var errs []error
	for _, path := range d.glob("metadata_dropped/*.sql") {
		if isCut(path) {
			errs = append(errs, d.removeRows(anyUUID.FindString(filepath.Ext(strings.TrimSuffix(path, ".sql")))),
				os.Remove(path))
		}
	}
	for _, path := range d.glob("store/*/*/*.txt") {
		file, err := os.Stat(path)
		switch {
		case err != nil || file.Size() > 0:
		case file.Name() == "format_version.txt":
			errs = append(errs, writeFile(path, "1"))
		case strings.HasPrefix(file.Name(), "mutation_"):
			errs = append(errs, os.Remove(path))
		}
	}
	for _, path := range d.glob("metadata/*.sql") {
		errs = append(errs, d.mendDatabase(ctx, strings.TrimSuffix(filepath.Base(path), ".sql")))
	}
	return errors.Join(errs...)
}

func (d dataFolder) removeRows(uuid string) error {
	if uuid == "" {
		return nil
	}
	return os.RemoveAll(d.path("store", uuid[:3], uuid))
}

// linkedUUID returns the UUID of the folder that a link leads to.
func linkedUUID(link string) (string, error) {
	target, err := os.Readlink(link)
	return anyUUID.FindString(filepath.Base(target)), err
}

func (d dataFolder) mendDatabase(ctx context.Context, database string) error {
	if path := d.path("metadata", database+".sql"); isCut(path) {
		uuid, err := linkedUUID(d.path("metadata", database))
		if err != nil {
			return err
		}
		if err := writeFile(path, "ATTACH DATABASE _ UUID '"+uuid+"'\nENGINE = Atomic\n"); err != nil {
			return err
		}
	}
	all := "metadata/" + database + "/*.sql"
	if !slices.ContainsFunc(d.glob(all), isCut) {
		return nil
	}
	if _, err := os.Stat(d.path("metadata", database, "migrations.sql")); err == nil {
		if err := d.redefine(ctx, database); err != nil {
			return err
		}
	}
	var errs []error
	for _, path := range d.glob(all) {
		switch name := filepath.Base(path); {
		case strings.HasPrefix(name, temporaryPrefix), strings.HasPrefix(name, innerPrefix),
			strings.HasSuffix(name, rollupSuffix), name == "rollup_states.sql":
			link := d.path("data", database, strings.TrimSuffix(name, ".sql"))
			if uuid, err := linkedUUID(link); err == nil {
				errs = append(errs, d.removeRows(uuid), os.Remove(link))
			}
			errs = append(errs, os.Remove(path))
		case isCut(path):
			// It is a user's own. The engine passes over this ending, and any rows stay on the disk.
			errs = append(errs, os.Rename(path, path+".bak"))
		}
	}
	return errors.Join(errs...)
}

// redefine replaces the cut definitions of opine's own tables and views with those of a new database. If
// that is of a later release, they are what migrating would have made of them.
func (d dataFolder) redefine(ctx context.Context, database string) error {
	scratch := filepath.Join(filepath.Dir(string(d)), "mending")
	if err := os.RemoveAll(scratch); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := migrateNew(ctx, scratch, strings.ReplaceAll(database, "%2D", "-")); err != nil {
		return err
	}
	for _, model := range dataFolder(filepath.Join(scratch, "data")).glob("metadata/" + database + "/[a-z]*.sql") {
		if err := d.redefineOne(database, model); err != nil {
			return err
		}
	}
	return nil
}

func (d dataFolder) redefineOne(database, model string) error {
	name := filepath.Base(model)
	path := d.path("metadata", database, name)
	if !isCut(path) {
		return nil
	}
	content, err := os.ReadFile(model)
	if err != nil {
		return err
	}
	definition := string(content)
	if strings.HasPrefix(definition, "ATTACH TABLE ") { // It keeps its rows.
		uuid, err := linkedUUID(d.path("data", database, strings.TrimSuffix(name, ".sql")))
		if err != nil {
			return err
		}
		definition = strings.Replace(definition, anyUUID.FindString(definition), uuid, 1)
	}
	return writeFile(path, definition)
}

// migrateNew leaves a new database in a folder, as a server of its own makes it.
func migrateNew(ctx context.Context, dir, database string) error {
	ports, err := reserve(make([]int, 2), true)
	if err != nil {
		return err
	}
	server := &ClickHouse{Dir: dir, Port: ports[0], HTTPPort: ports[1]}
	defer func() { server.Kill() }()
	if err := server.Start(ctx); err != nil {
		return err
	}
	db, err := store.Open(store.Config{DSN: server.DSN + "/" + database})
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.Migrate(ctx); err != nil {
		return fmt.Errorf("make a new database to copy from: %w", err)
	}
	return nil
}
