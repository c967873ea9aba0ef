// Package disk erases records in the files of opine's own broker: that of opine local, or of Compose.
//
// Kafka has no request that removes one record. Deleting up to an offset takes all earlier reviews too, and
// compaction drops every record that has no key or shares one. So this package overwrites the record where it
// lies. Its batch keeps its length, offsets and timestamps, which is all that a broker's indexes hold, so the
// broker goes on running.
package disk

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"opine/internal/record"
)

// rackPrefix starts the broker.rack of a broker that is opine's own. The path of its folder follows.
const rackPrefix = "opine:"

// Folder is the absolute path of a broker's data: Apache Kafka's log.dirs, or the embedded broker's folder.
type Folder string

// Rack returns the broker.rack by which a broker says that it is opine's own, and has this folder.
func (f Folder) Rack() string { return rackPrefix + url.PathEscape(string(f)) }

// FolderOf returns the folder that a broker's rack names, or "" for a broker that is not opine's own.
func FolderOf(rack string) Folder {
	escaped, own := strings.CutPrefix(rack, rackPrefix)
	path, err := url.PathUnescape(escaped)
	if !own || err != nil || !filepath.IsAbs(path) {
		return ""
	}
	return Folder(path)
}

// Holds reports whether the folder has the topic of that id. The broker may be on another machine or in a
// container, and the same path may lead to something else here.
func (f Folder) Holds(topic, id string) bool {
	raw, err := base64.RawURLEncoding.DecodeString(id)
	if err != nil || len(raw) == 0 {
		return false
	}
	// A file that cannot be read shows nothing.
	apache, _ := os.ReadFile(filepath.Join(f.partitionPath(record.Partition{Topic: topic}), "partition.metadata"))
	embedded, _ := os.ReadFile(filepath.Join(string(f), "topics.json"))
	return bytes.Contains(apache, []byte(id)) ||
		bytes.Contains(embedded, []byte(base64.StdEncoding.EncodeToString(raw)))
}

// Partitions lists those of every topic but Kafka's own, in order.
func (f Folder) Partitions() (partitions []record.Partition, _ error) {
	entries, err := os.ReadDir(f.partitionsPath())
	if err != nil {
		return nil, fmt.Errorf("list the broker's partitions: %w", err)
	}
	for _, entry := range entries {
		name := entry.Name()
		dash := strings.LastIndex(name, "-")
		id, err := strconv.ParseInt(name[dash+1:], 10, 32)
		if entry.IsDir() && dash > 0 && err == nil && !slices.Contains(kafkasOwnTopics, name[:dash]) {
			partitions = append(partitions, record.Partition{Topic: name[:dash], ID: int32(id)})
		}
	}
	slices.SortFunc(partitions, record.Partition.Compare)
	return partitions, nil
}

var kafkasOwnTopics = []string{"__cluster_metadata", "__consumer_offsets", "__transaction_state", "__share_group_state"}

func (f Folder) partitionsPath() string {
	embedded := filepath.Join(string(f), "partitions")
	if _, err := os.Stat(embedded); err == nil {
		return embedded
	}
	return string(f)
}

func (f Folder) partitionPath(p record.Partition) string {
	return filepath.Join(f.partitionsPath(), p.String())
}

// segments returns the paths of the files that hold a partition's batches. A deleted partition has none.
func (f Folder) segments(p record.Partition) (paths []string, _ error) {
	dir := f.partitionPath(p)
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		// Apache Kafka renames a segment that it is about to delete or to swap in, as to 0.log.deleted.
		if name := entry.Name(); strings.Contains(name, ".log") || strings.HasSuffix(name, ".dat") {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths, err
}
