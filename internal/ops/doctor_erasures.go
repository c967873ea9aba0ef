package ops

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"opine/internal/kafka"
	"opine/internal/store"
)

func (d Doctor) checkErasuresInDatabase(ctx context.Context) (string, error) {
	erasures, err := storedErasures(ctx, d.DB)
	if err != nil {
		return "", err
	}
	unfinished := 0
	for topic, ids := range erasures {
		left, err := findRemains(ctx, d.DB, topic, ids)
		if err != nil {
			return "", err
		}
		unfinished += len(left.ids)
	}
	if unfinished > 0 {
		return "", fmt.Errorf("text is still stored of %d erased ids", unfinished)
	}
	return "ClickHouse has nothing of the reviews that it lists as erased", nil
}

func (d Doctor) checkErasuresInKafka(ctx context.Context, version store.Version) (string, error) {
	e := d.Eraser
	e.DB, e.Active = d.DB, version
	erasures, err := storedErasures(ctx, d.DB)
	if err != nil {
		return "", err
	}
	noted, err := e.readNotes(ctx)
	if err != nil && !kafka.Refused(err) { // A worker's login need not read them.
		return "", err
	}
	for topic, ids := range noted {
		if lost := without(ids, sortedOnce(erasures[topic])); len(lost) > 0 {
			return "", fmt.Errorf("ClickHouse has forgotten that %d ids of topic %s were erased, as after a restore",
				len(lost), topic)
		}
	}
	var remains []string
	for _, topic := range slices.Sorted(maps.Keys(erasures)) {
		c, err := e.findCopies(ctx, topic, sortedOnce(erasures[topic]))
		switch {
		case errors.Is(err, errFilesElsewhere):
			return "", warning{err}
		case err != nil:
			return "", err
		case c.count() > 0:
			return "", fmt.Errorf("%d records of erased reviews of topic %s still have their text", c.count(), topic)
		case c.folder == "":
			for _, name := range slices.Concat(c.sources, c.outputs) {
				remains = append(remains, fmt.Sprintf("Topic %s: %s", name, e.lifetime(ctx, name)))
			}
		}
	}
	switch {
	case len(erasures) == 0:
		return "no review was erased", nil
	case len(remains) > 0:
		return "", warnf("Kafka is not opine's own, so it may still have erased reviews. %s\n"+
			"Try: remove their records there, unless that is soon enough", strings.Join(remains, " "))
	}
	return "opine's own Kafka has nothing of erased reviews", nil
}
