package versions

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"opine/internal/pipeline"
	"opine/internal/source"
	"opine/internal/store"
	"opine/internal/text"
)

// firstRevision is that of the rules of release 0.1.0, which pinned nothing.
const firstRevision = 1

// Pins are what decides a version's rows, beside its bundle. They are stored as JSON, so no field is ever renamed.
type Pins struct {
	// Number counts their changes. It is 0 for a version that has pinned nothing yet.
	Number      uint32         `json:"-"`
	AnyLanguage bool           `json:"any_language"`
	Topics      map[string]Pin `json:"topics"`
	// TextRules and RecordRules are the revisions of those rules that gave the version's first rows.
	TextRules   int `json:"text_rules"`
	RecordRules int `json:"record_rules"`
}

// Pin says how a version reads one topic.
type Pin struct {
	Mapping    source.Settings `json:"mapping"`
	BackfillOf string          `json:"backfill_of"`
	// Mended are the flags of the version's earlier mappings of the topic.
	Mended []string `json:"mended,omitempty"`
}

// ReadPins returns those that hold for a version.
func ReadPins(ctx context.Context, db *store.DB, version string) (Pins, error) {
	number, encoded, err := db.Ledger(version).Pins(ctx)
	pins := Pins{Number: number, Topics: map[string]Pin{}}
	if err == nil && number > 0 {
		err = json.Unmarshal([]byte(encoded), &pins)
	}
	return pins, err
}

// offerPins stores a change to what ReadPins returned. Another process's change may win, so read them again.
func offerPins(ctx context.Context, db *store.DB, version string, changed Pins) error {
	encoded, err := json.Marshal(changed)
	if err != nil {
		return err
	}
	return db.Ledger(version).OfferPins(ctx, changed.Number, string(encoded))
}

// pinOf returns how a process reads a topic.
func pinOf(topic pipeline.Topic) Pin {
	return Pin{Mapping: topic.Mapping.Settings(), BackfillOf: topic.BackfillOf}
}

// spell returns the flags that give a pin. Two pins read alike if they are spelt alike.
func spell(pin Pin) string {
	flags := pin.Mapping.Flags()
	if pin.BackfillOf != "" {
		flags = append(flags, "--backfill-of "+pin.BackfillOf)
	}
	return cmp.Or(strings.Join(flags, " "), "no mapping")
}

// changesFrom says how a version's pins differ from another's. It is empty if workers need no other settings.
func changesFrom(before, after Pins) string {
	var changes []string
	if before.Number > 0 && after.Number > 0 && before.AnyLanguage != after.AnyLanguage {
		changes = append(changes, fmt.Sprint("--any-language=", after.AnyLanguage))
	}
	for _, topic := range slices.Sorted(maps.Keys(after.Topics)) {
		if was, had := before.Topics[topic]; had && spell(was) != spell(after.Topics[topic]) {
			changes = append(changes, fmt.Sprintf("%s for topic %s", spell(after.Topics[topic]), topic))
		}
	}
	return strings.Join(changes, ", and ")
}

// OlderRules names the rules that have changed since a version stored its first rows: "text", "records", or both.
// Those rows stay as they are until a replay.
func OlderRules(ctx context.Context, db *store.DB, version string) ([]string, error) {
	pins, err := ReadPins(ctx, db, version)
	if err != nil {
		return nil, err
	}
	older := []string{}
	if pins.Number == 0 {
		checkpoints, err := db.Ledger(version).Checkpoints(ctx)
		if err != nil || len(checkpoints) == 0 {
			return older, err
		}
	}
	if max(pins.TextRules, firstRevision) < text.Revision {
		older = append(older, "text")
	}
	if max(pins.RecordRules, firstRevision) < source.Revision {
		older = append(older, "records")
	}
	return older, nil
}
