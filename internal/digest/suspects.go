package digest

import (
	"context"
	"fmt"

	"opine/internal/insight"
)

// NoteSuspects adds to the summary how far suspect reviews move its figures, if they do.
func (d *Digest) NoteSuspects(ctx context.Context, reader insight.Reader, f insight.Filter) error {
	if f.Suspects != "" {
		return nil
	}
	sway, err := reader.Sway(ctx, f, "")
	if s := sway.Chosen; s != nil {
		d.Summary = append(d.Summary, fmt.Sprintf(
			"%d of these %s %s suspect. Suspect reviews count in the figures, but are not quoted.%s",
			s.Suspect(), reviews(s.With.Reviews), isOrAre(s.Suspect()), moved(*s)))
	}
	for _, p := range sway.Periods {
		if sway.Chosen == nil || p.From < f.From {
			d.Summary = append(d.Summary, fmt.Sprintf("In the compared period %s, %s %s suspect.%s",
				spellPeriod(p.Period), reviews(p.Suspect()), isOrAre(p.Suspect()), moved(p.Swayed)))
		}
	}
	return err
}

func isOrAre(n uint64) string {
	if n == 1 {
		return "is"
	}
	return "are"
}

func moved(s insight.Swayed) string {
	mean := func(v insight.Totals) string { return fmt.Sprintf("%.2f", v.StarsSum/float64(v.Rated)) }
	if s.Without.Rated == 0 || mean(s.With) == mean(s.Without) {
		return ""
	}
	return fmt.Sprintf(" They move the mean from %s to %s stars.", mean(s.Without), mean(s.With))
}
