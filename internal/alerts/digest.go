package alerts

import (
	"context"
	"fmt"
	"strings"

	"go.uber.org/zap"

	"opine/internal/digest"
	"opine/internal/insight"
	"opine/internal/insight/stats"
)

const (
	// postedProblems is how many a chat message lists.
	postedProblems = 5
	// mostDiscordBytes leaves room for the link's text within the 4,096 characters of an embed.
	mostDiscordBytes = 4000
)

// digestPost is the body of a digest's plain JSON post.
type digestPost struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
	Text string `json:"text"`
	insight.Period
	Markdown string `json:"markdown"`
	Link     string `json:"link"`
}

// PostDigest posts that of the last whole day, week or month, unless it has been posted or has no reviews.
// As with an alert, a crash just after the post sends it again, under the same id.
func (w *Watcher) PostDigest(ctx context.Context) (posted bool, _ error) {
	if w.config.Digest == "" {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	state, err := w.reader.State(ctx, "")
	if err != nil {
		return false, err
	}
	period := w.config.Digest.LastWhole(state.Today)
	// Digests are kept as closed episodes, apart from those of the alerts.
	own := *w
	own.audience = hash(w.audience, "digest")
	known, err := own.episodes(ctx)
	target := stats.Target{By: "digest", Subject: string(w.config.Digest)}
	if err != nil || known[target].opened >= period.To {
		return false, err
	}
	f := insight.Filter{
		Version: state.Version,
		From:    period.From,
		To:      period.To,
	}.Only(
		w.config.Product,
		w.config.Source,
	)
	d, err := digest.Build(ctx, w.reader, f, w.config.Dashboard)
	if err != nil || len(d.Summary) == 0 {
		return false, err
	}
	message, err := w.digestMessage(d, period)
	if err == nil {
		err = w.post(ctx, message)
	}
	if err != nil {
		return false, err
	}
	w.log.Info("posted a digest", zap.String("id", message.ID))
	return true, own.record(ctx, known,
		episode{Target: target, number: known[target].number + 1, opened: period.To, closed: true})
}

func (w *Watcher) digestMessage(d digest.Digest, period insight.Period) (alert, error) {
	a := alert{
		ID:   hash(w.audience, "digest", string(period.From), string(period.To)),
		Text: shortened(fmt.Sprintf("%s: %s. %s", d.Title, d.Scope, d.Summary[0]), mostCharacters), Link: d.Link,
	}
	a.By, a.Now.Period, a.Examples = "digest", period, []string{}
	add := func(line string) {
		a.lines = append(a.lines, shortened(strings.Join(strings.Fields(line), " "), mostCharacters))
		escaped := discordMarks.ReplaceAllString(strings.Join(a.lines, "\n\n"), `\$0`)
		if w.config.Format == Discord && len(escaped)+min(len(a.Link), mostLinkBytes) > mostDiscordBytes {
			a.lines = a.lines[:len(a.lines)-1]
		}
	}
	if d.Advice != "" {
		add(d.Advice)
	}
	for i, p := range d.Problems[:min(len(d.Problems), postedProblems)] {
		add(fmt.Sprintf("%d. %s: %s. %s", i+1, p.Name, p.Size, strings.Join(p.Facts, " ")))
		for _, quote := range p.Quotes[:min(len(p.Quotes), 1)] {
			add("“" + quote.Text + "”")
		}
	}
	for _, section := range d.Sections {
		var items []string
		for _, item := range section.Items[:min(len(section.Items), examplesShown)] {
			items = append(items, item.Name+", "+item.Size)
		}
		add(section.Title + ": " + strings.Join(items, "; ") + ".")
	}
	var markdown strings.Builder
	err := d.Write(&markdown, digest.Markdown)
	a.digest = &digestPost{a.ID, a.By, a.Text, period, markdown.String(), a.Link}
	return a, err
}
