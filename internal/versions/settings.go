package versions

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.uber.org/zap"

	"opine/internal/manual"
	"opine/internal/source"
	"opine/internal/store"
	"opine/internal/text"
)

// errOtherSettings means that a process would not give a version the rows that it has.
var errOtherSettings = errors.New("has other settings")

// CheckSettings fails if a worker with these settings could not write a version. It changes nothing.
func (w Work) CheckSettings(ctx context.Context, version string) error {
	_, _, err := w.pinsWithOwn(ctx, version, true)
	return err
}

// pin makes a version pin whatever it lacks of this process's settings, and returns the pins that then hold.
// It fails with errOtherSettings if they differ. Only a worker may mend a mapping.
func (w Work) pin(ctx context.Context, version string, mayMend bool) (pins Pins, _ error) {
	err := w.retryOutages(ctx, func() (err error) {
		for {
			var changed bool
			if pins, changed, err = w.pinsWithOwn(ctx, version, mayMend); err != nil || !changed {
				return err
			}
			if err := offerPins(ctx, w.DB, version, pins); err != nil {
				return err
			}
		}
	})
	return pins, err
}

// pinsWithOwn returns what a version's pins must be for this process to write it, and whether that is a change.
func (w Work) pinsWithOwn(ctx context.Context, version string, mayMend bool) (_ Pins, changed bool, _ error) {
	pins, err := ReadPins(ctx, w.DB, version)
	if err != nil {
		return pins, false, err
	}
	if pins.Number == 0 {
		pins, err = w.firstPins(ctx, version)
		return pins, true, err
	}
	if pins.AnyLanguage != w.Infer.AnyLanguage {
		return pins, false, otherSettings(version, fmt.Sprint("it is scored with --any-language=", pins.AnyLanguage))
	}
	wanted := pins
	wanted.Topics = maps.Clone(pins.Topics)
	for _, topic := range w.Pipeline.Topics {
		name := topic.Client.Topic()
		pinned, has := pins.Topics[name]
		if has && spell(pinned) == spell(pinOf(topic)) {
			continue
		}
		own := pinOf(topic)
		if has {
			own.Mended = append(slices.Clone(pinned.Mended), spell(pinned))
			var mends bool
			if mayMend {
				if mends, err = w.mends(ctx, version, topic, pinned); err != nil {
					return pins, false, err
				}
			}
			if !mends {
				return pins, false, otherSettings(version,
					fmt.Sprintf("it reads topic %s with %s, and this process with %s", name, spell(pinned), spell(own)))
			}
			w.Log.Info("this mapping mends the version's", zap.String("topic", name), zap.String("was", spell(pinned)))
		}
		wanted.Topics[name], changed = own, true
	}
	return wanted, changed, nil
}

func otherSettings(version, how string) error {
	return manual.See(manual.StoresNothing, fmt.Errorf("version %s %w: %s\nTry: the version's settings. "+
		"To change them for all reviews: opine replay --promote, with the new ones", version, errOtherSettings, how))
}

// firstPins returns this process's settings for a version that has pinned none.
func (w Work) firstPins(ctx context.Context, version string) (Pins, error) {
	h, err := w.DB.History(ctx)
	if err != nil {
		return Pins{}, err
	}
	v, err := find(h, version)
	if err != nil {
		return Pins{}, err
	}
	checkpoints, err := w.DB.Ledger(version).Checkpoints(ctx)
	if err != nil {
		return Pins{}, err
	}
	pins := Pins{
		AnyLanguage: w.Infer.AnyLanguage, Topics: map[string]Pin{},
		TextRules: text.Revision, RecordRules: source.Revision,
	}
	for _, topic := range w.Pipeline.Topics {
		pins.Topics[topic.Client.Topic()] = pinOf(topic)
	}
	var read []string
	for partition, checkpoint := range checkpoints {
		read = append(read, partition.Topic)
		if checkpoint.Next > 0 {
			pins.TextRules, pins.RecordRules = firstRevision, firstRevision
		}
	}
	if w.contradicts(v.MappingHash, read) {
		return pins, otherSettings(version, "its replay had another mapping or --any-language than this process")
	}
	if v.FilledFrom != "" { // Its rows are scored anew, but not read anew.
		origin, err := ReadPins(ctx, w.DB, v.FilledFrom)
		pins.RecordRules = min(pins.RecordRules, max(origin.RecordRules, firstRevision))
		return pins, err
	}
	return pins, nil
}

// readingAs returns the Work that reads as a version does, whatever this command's settings are. A topic that was
// added since the version was active is read as the active one reads it.
func (w Work) readingAs(ctx context.Context, v, active *store.State) (Work, error) {
	pins, err := w.pins(ctx, v.ID)
	if err != nil || pins.Number == 0 {
		return w, err
	}
	ofActive, err := w.pins(ctx, active.ID)
	if err != nil {
		return w, err
	}
	maps.Copy(ofActive.Topics, pins.Topics)
	w.Infer.AnyLanguage, w.Pipeline.Topics = pins.AnyLanguage, slices.Clone(w.Pipeline.Topics)
	for i, topic := range w.Pipeline.Topics {
		if pin, has := ofActive.Topics[topic.Client.Topic()]; has {
			topic.BackfillOf = pin.BackfillOf
			if topic.Mapping, err = topic.Mapping.With(pin.Mapping); err != nil {
				return w, fmt.Errorf("read topic %s as version %s does: %w", topic.Client.Topic(), v.ID, err)
			}
			w.Pipeline.Topics[i] = topic
		}
	}
	return w, nil
}

func (w Work) pins(ctx context.Context, version string) (pins Pins, _ error) {
	err := w.retryOutages(ctx, func() (err error) {
		pins, err = ReadPins(ctx, w.DB, version)
		return err
	})
	return pins, err
}
