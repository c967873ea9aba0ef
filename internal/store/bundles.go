package store

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"slices"
	"testing/fstest"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

const (
	chunkBytes      = 1 << 20
	chunksPerInsert = 8
)

var (
	//go:embed sql/insert_bundle_chunks.sql
	insertBundleChunks string
	//go:embed sql/select_bundle_chunks.sql
	selectBundleChunks string
	//go:embed sql/select_whole_chunks.sql
	selectWholeChunks string
)

// SaveBundle stores those parts of a bundle's files that are missing or damaged.
func (db *DB) SaveBundle(ctx context.Context, bundle string, files map[string][]byte) error {
	var whole []string
	if err := db.QueryRow(ctx, selectWholeChunks, clickhouse.Named("bundle", bundle)).Scan(&whole); err != nil {
		return fmt.Errorf("look for bundle %s: %w", bundle, err)
	}
	var rows [][]any
	for name, content := range files {
		for i, chunk := range slices.Collect(slices.Chunk(content, chunkBytes)) {
			sum := checksum(chunk)
			if !slices.Contains(whole, fmt.Sprintf("%s/%d/%s", name, i, sum)) {
				rows = append(rows, []any{bundle, name, uint32(i), sum, chunk})
			}
		}
	}
	for part := range slices.Chunk(rows, chunksPerInsert) {
		if err := db.Insert(ctx, insertBundleChunks, part); err != nil {
			return fmt.Errorf("store bundle %s: %w", bundle, err)
		}
	}
	return nil
}

// Bundle returns the files of a stored bundle, in memory.
func (db *DB) Bundle(ctx context.Context, bundle string) (fs.FS, error) {
	files := fstest.MapFS{}
	err := db.Each(ctx, selectBundleChunks, []any{clickhouse.Named("bundle", bundle)}, func(rows driver.Rows) error {
		var name, sum string
		var chunk uint32
		var data []byte
		if err := rows.Scan(&name, &chunk, &sum, &data); err != nil {
			return err
		}
		if files[name] == nil {
			files[name] = &fstest.MapFile{}
		}
		if checksum(data) != sum || len(files[name].Data) != int(chunk)*chunkBytes {
			return fmt.Errorf("%s is damaged at chunk %d", name, chunk)
		}
		files[name].Data = append(files[name].Data, data...)
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("load bundle %s from ClickHouse: %w", bundle, err)
	}
	return files, nil
}

func checksum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
