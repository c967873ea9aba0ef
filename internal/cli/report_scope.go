package cli

import (
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"opine/internal/insight"
)

const noReviewsYet = "no review has been scored yet\nTry: opine publish FILE, and then opine run --until-idle"

// declareScope declares the flags that pick the reviews of a report or a digest.
func declareScope(flags *pflag.FlagSet, scope *insight.Scope) {
	flags.StringVar(&scope.Product, "product", "", "count only the reviews of this product")
	flags.StringVar(&scope.Source, "source", "", "count only the reviews from this source")
	flags.StringVar((*string)(&scope.From), "from", "", "only reviews written on or after this `DAY`, as in 2026-03-01")
	flags.StringVar((*string)(&scope.To), "to", "", "only reviews written on or before this `DAY`")
}

func checkDays(scope insight.Scope) error {
	for _, given := range [][2]string{{"--from", string(scope.From)}, {"--to", string(scope.To)}} {
		if _, err := time.Parse(time.DateOnly, given[1]); err != nil && given[1] != "" {
			return misusef("%s must be a day such as 2026-03-01, not %q", given[0], given[1])
		}
	}
	if scope.To != "" && scope.From > scope.To {
		return misusef("--from %s is after --to %s", scope.From, scope.To)
	}
	return nil
}

// explainNoMatch says why a scope may have picked nothing.
func (a *app) explainNoMatch(scope insight.Scope) {
	if scope.Product != "" || scope.Source != "" {
		fmt.Fprintln(a.stderr, "Nothing matches. --product and --source take a whole name, "+
			"in its own letter case, as the dashboard lists it.")
	}
	if scope.From != "" || scope.To != "" {
		fmt.Fprintln(a.stderr, "Nothing was found in those days. A range leaves out undated reviews, "+
			"and those dated by month unless it holds the whole month.")
	}
}
