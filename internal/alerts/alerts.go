// Package alerts tells a webhook when complaints rise beyond chance, once for each episode.
package alerts

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"go.uber.org/zap"

	"opine/internal/flow"
	"opine/internal/insight"
	"opine/internal/insight/stats"
	"opine/internal/store"
)

const (
	// checkTimeout ends a check on a connection that has stalled.
	checkTimeout = 10 * time.Minute
	// retryAfter is the longest wait after a check that failed, unless the webhook asks for more.
	retryAfter = time.Minute
	// leastTimelyReviews is how many reviews of the earlier period must have arrived within a week of being
	// written, for a rise to be checked again without the late ones.
	leastTimelyReviews = 100
)

// Config says what to watch and whom to tell.
type Config struct {
	Webhook *url.URL
	// Format is by default the one that the webhook's address calls for.
	Format Format
	// Dashboard is where links lead.
	Dashboard *url.URL
	// By is by default ByProblem, which also tests the categories. A version without those is tested by aspect.
	By insight.Grouping
	// Product and Source are empty for all.
	Product, Source string
	// Digest is day, week or month, for a digest after each. It is empty for none.
	Digest insight.Step
}

// Watcher tests the active version's reviews.
type Watcher struct {
	config Config
	// audience keeps the episodes of different webhooks and filters apart.
	audience string
	db       *store.DB
	reader   insight.Reader
	log      *zap.Logger
}

// New starts nothing.
func New(config Config, db *store.DB, log *zap.Logger) *Watcher {
	config.Format = cmp.Or(config.Format, FormatOf(config.Webhook))
	return &Watcher{config, hash(config.Webhook.String(), config.Product, config.Source), db, insight.New(db), log}
}

func hash(parts ...string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// Run checks at once and then at an interval, until ctx ends. What fails is tried again.
func (w *Watcher) Run(ctx context.Context, every time.Duration) {
	for wait := time.Duration(0); flow.Sleep(ctx, wait) == nil; {
		wait = every
		_, err := w.Check(ctx)
		if refused, ok := errors.AsType[refusal](err); err == nil || ok && !refused.busy {
			_, digestErr := w.PostDigest(ctx)
			err = errors.Join(digestErr, err)
		}
		if err != nil && ctx.Err() == nil {
			refused, _ := errors.AsType[refusal](err)
			wait = max(min(every, retryAfter), refused.wait)
			w.log.Warn("cannot finish a check", zap.Error(err), zap.Duration("retry_in", wait))
		}
	}
}

// Check posts the rises that are news, and returns how many. An alert is stored after it is
// posted, so a crash between the two sends it again, under the same id.
func (w *Watcher) Check(ctx context.Context) (posted int, _ error) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	c, err := w.begin(ctx)
	if err != nil {
		return 0, err
	}
	all, err := w.complaints(ctx, c)
	if err != nil {
		return 0, err
	}
	known, err := w.episodes(ctx)
	if err != nil {
		return 0, err
	}
	known = known.underIDs(c)
	for _, over := range known.ended(all, c.today) {
		if err := w.record(ctx, known, over); err != nil {
			return 0, err
		}
	}
	candidates, err := w.withoutLateLoads(ctx, c, rises(all))
	if err != nil {
		return 0, err
	}
	slices.SortStableFunc(candidates, func(a, b stats.Rise) int { return c.breadth(a.Target) - c.breadth(b.Target) })
	var refusals error
	for _, rise := range candidates {
		e, isNews := known.next(rise, c.windows)
		if !isNews {
			continue
		}
		// A twin gets an episode without an alert, so that its reviews count as told of.
		if twinned, err := w.hasTwin(ctx, c, rise, known); err != nil {
			return posted, err
		} else if twinned {
			if err := w.record(ctx, known, e); err != nil {
				return posted, err
			}
			continue
		}
		if explained, err := w.explained(ctx, c, rise, known); err != nil {
			return posted, err
		} else if explained {
			continue
		}
		examples, found, err := w.examples(ctx, c, rise)
		if err != nil {
			return posted, err
		}
		if !found {
			continue
		}
		err = w.post(ctx, w.alert(c, e, rise, examples))
		if refused, ok := errors.AsType[refusal](err); ok && !refused.busy {
			refusals = err // The webhook may still accept the other alerts.
			continue
		} else if err != nil {
			return posted, err
		}
		posted++
		w.log.Info("posted an alert", zap.String("id", w.id(e)))
		if err := w.record(ctx, known, e); err != nil {
			return posted, err
		}
	}
	return posted, refusals
}

// check is what one check looks at.
type check struct {
	filter    insight.Filter
	groupings []insight.Grouping
	titles    insight.Titles
	today     insight.Day
	windows   []insight.Window
	// modelChangedAt is zero if the first model is still active.
	modelChangedAt time.Time
}

func (w *Watcher) begin(ctx context.Context) (c check, _ error) {
	history, err := w.db.History(ctx)
	if err != nil {
		return c, err
	}
	state, err := w.reader.State(ctx, history.Activation.ID)
	if err != nil {
		return c, err
	}
	if history.Activation.Action != store.Register {
		c.modelChangedAt = history.Activation.At
	}
	c.filter = insight.Filter{Version: state.Version}.Only(w.config.Product, w.config.Source)
	c.today, c.windows = state.Today, windowsUpTo(state.Today)
	c.groupings = w.config.groupings(state.Categories)
	c.titles, err = w.reader.Titles(ctx, state.Version, c.groupings[0])
	return c, err
}

// withoutLateLoads drops rises that are there only because old reviews have been loaded since.
func (w *Watcher) withoutLateLoads(ctx context.Context, c check, candidates []stats.Rise) ([]stats.Rise, error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	c.filter.SkipLateArrivals = true
	timely, err := w.complaints(ctx, c)
	confirmed, _ := stats.Rises(timely, 10*alpha)
	return slices.DeleteFunc(candidates, func(rise stats.Rise) bool {
		i := slices.IndexFunc(timely, func(p stats.Complaints) bool {
			return p.Target == rise.Target && p.Window == rise.Window
		})
		return i >= 0 && timely[i].Before.Of >= leastTimelyReviews &&
			!slices.ContainsFunc(confirmed, func(p stats.Rise) bool {
				return p.By == rise.By && p.Subject == rise.Subject
			})
	}), err
}

// examples returns the latest complaints that are not suspect, and whether there are any at all. After a change of
// model it takes only those that have arrived since, so that a replay alone gives none.
func (w *Watcher) examples(ctx context.Context, c check, rise stats.Rise) ([]insight.Review, bool, error) {
	f, now := c.filter.Only(rise.Product, ""), c.windows[rise.Window].Now
	f.From, f.To, f.By = now.From, now.To, insight.Grouping(rise.By)
	search := insight.Search{Subject: rise.Subject, Sentiment: "negative", ReceivedAfter: c.modelChangedAt}
	all, err := w.reader.Reviews(ctx, f, search, 0, 0)
	if err != nil || all.Total == 0 {
		return nil, false, err
	}
	f.Suspects = insight.WithoutSuspects
	quoted, err := w.reader.Reviews(ctx, f, search, 0, examplesShown)
	return quoted.Reviews, true, err
}
