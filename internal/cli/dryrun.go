package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"opine/internal/manual"
	"opine/internal/pipeline"
	"opine/internal/settings"
	"opine/internal/worker"
	"opine/schemas"
)

// shownPaths is how many of a record's paths a dry run lists.
const shownPaths = 60

// What a run would do with a record.
const (
	actionScore      = "score"
	actionDelete     = "delete"
	actionSkip       = "skip"
	actionDeadLetter = "dead_letter"
)

// previewed is a line of run --dry-run --json.
type previewed struct {
	Topic     string   `json:"topic"`
	Partition int32    `json:"partition"`
	Offset    int64    `json:"offset"`
	Action    string   `json:"action"`
	Reason    string   `json:"reason,omitempty"`
	Warnings  []string `json:"warnings,omitempty"`
	// Review is nil for a record that has none, or no known id.
	*schemas.Review
}

func newPreviewed(r pipeline.Decoded) previewed {
	p := previewed{Topic: r.Record.Partition.Topic, Partition: r.Record.Partition.ID, Offset: r.Record.Offset}
	switch {
	case r.Err != nil:
		p.Action, p.Reason = actionDeadLetter, r.Err.Error()
		if r.Message.ID != "" {
			p.Review = &schemas.Review{ID: r.Message.ID}
		}
	case r.Message.Skipped:
		p.Action = actionSkip
	case r.Message.Deleted:
		p.Action, p.Review = actionDelete, &schemas.Review{ID: r.Message.ID, Deleted: true}
	default:
		p.Action, p.Review = actionScore, &r.Message.Review
		for _, unknown := range r.Message.Unknown {
			p.Warnings = append(p.Warnings, unknown.Error())
		}
	}
	return p
}

// dryRun shows how each topic's first records would be read. It fails if a topic has dead
// letters and no review to score, or would be paused, since its mapping is then wrong.
func (a *app) dryRun(ctx context.Context, o *settings.Worker, limit int, asJSON bool) error {
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	var faults []error
	for i, topic := range o.Topics {
		client, err := a.OpenKafka(topic.Name)
		if err != nil {
			return err
		}
		read := pipeline.Topic{Client: client, Mapping: topic.Mapping, BackfillOf: topic.BackfillOf}
		decoded, err := pipeline.Preview(ctx, read, limit)
		var misread string
		if err == nil && o.Pipeline.PauseAfter > 0 {
			misread, err = pipeline.Misread(ctx, read, decoded)
		}
		client.Close()
		if err != nil {
			return worker.AdviseTopic(err)
		}
		if misread != "" {
			faults = append(faults, manual.See(manual.Paused, fmt.Errorf(
				"a run would pause on topic %s: %s\nTry: that flag, or --pause-after 0", topic.Name, misread)))
		}
		lines, counts := make([]previewed, len(decoded)), map[string]int{}
		for j, r := range decoded {
			lines[j] = newPreviewed(r)
			counts[lines[j].Action]++
		}
		dead := slices.IndexFunc(lines, func(p previewed) bool { return p.Action == actionDeadLetter })
		if dead >= 0 && counts[actionScore] == 0 {
			faults = append(faults, manual.See(manual.ConnectTopic, fmt.Errorf(
				"no review could be read from the first records of topic %s: %s\n"+
					"Try: --map text=PATH, or --value-format",
				topic.Name, printable(lines[dead].Reason, 300))))
		}
		if asJSON {
			for _, line := range lines {
				if err := newJSON(out).Encode(line); err != nil {
					return err
				}
			}
			continue
		}
		if i > 0 {
			fmt.Fprintln(out)
		}
		if len(lines) == 0 {
			fmt.Fprintf(out, "Topic %s has no records.\n", topic.Name)
			continue
		}
		fmt.Fprintf(out, "Topic %s, first %s: %d to score, %d to delete, %d to skip, %s\n\n",
			topic.Name, counted(len(lines), "record"),
			counts[actionScore], counts[actionDelete], counts[actionSkip],
			counted(counts[actionDeadLetter], "dead letter"))
		if err := writePreview(out, lines); err != nil {
			return err
		}
		// The record to learn from is one that could not be read, or else one that could.
		example := dead
		if example < 0 {
			example = max(0, slices.IndexFunc(lines, func(p previewed) bool { return p.Action == actionScore }))
		}
		if paths := topic.Mapping.Paths(ctx, decoded[example].Record, shownPaths); len(paths) > 0 {
			fmt.Fprintf(out, "\nPaths in record %s: %s\n",
				lines[example].place(), printable(strings.Join(paths, ", "), 2000))
		}
	}
	return errors.Join(append(faults, out.Flush())...)
}

func (p previewed) place() string { return fmt.Sprintf("%d@%d", p.Partition, p.Offset) }

func writePreview(w io.Writer, lines []previewed) error {
	table := newTable(w)
	fmt.Fprintln(table, "RECORD\tACTION\tID\tPRODUCT\tSOURCE\tRATING\tTIME\tATTRIBUTES\tTEXT")
	notes := map[string]bool{}
	for _, p := range lines {
		var r schemas.Review
		if p.Review != nil {
			r = *p.Review
		}
		var rating, written, text string
		var attributes []string
		if r.Rating != nil {
			rating = fmt.Sprintf("%g/%g", *r.Rating, r.Scale())
		}
		for _, name := range slices.Sorted(maps.Keys(r.Attributes)) {
			attributes = append(attributes, name+"="+r.Attributes[name])
		}
		text = printable(p.Reason, 300)
		if p.Action == actionScore {
			layouts := map[schemas.Precision]string{
				schemas.Instant: "2006-01-02 15:04", schemas.Day: "2006-01-02", schemas.Month: "2006-01",
			}
			written, text = r.Time.At.Format(layouts[r.Time.Precision]),
				printable(strings.TrimPrefix(r.Title+" / "+r.Text, " / "), 48)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n",
			p.place(), strings.ReplaceAll(p.Action, "_", " "), printable(r.ID, 24),
			printable(r.Product, 16), printable(r.Source, 12), rating, written,
			printable(strings.Join(attributes, " "), 28), text)
		for _, warning := range p.Warnings {
			notes["A field is left unknown: "+printable(warning, 300)] = true
		}
		if r.ID == fmt.Sprintf("%s-%s", p.Topic, p.place()) {
			notes["A review without an id goes by its position, so an edit would count again. "+
				"Try: --map id=PATH, --id-from-key, or --map author=PATH to derive one"] = true
		}
	}
	if err := table.Flush(); err != nil || len(notes) == 0 {
		return err
	}
	_, err := fmt.Fprintf(w, "\n%s\n", strings.Join(slices.Sorted(maps.Keys(notes)), "\n"))
	return err
}
