package cli

import (
	"errors"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"opine/internal/digest"
	"opine/internal/insight"
	"opine/internal/store"
)

func (a *app) digest() *cobra.Command {
	var scope insight.Scope
	var format, dashboardURL string
	cmd := &cobra.Command{
		Use:   "digest",
		Short: "Write a summary of what to fix first, to forward",
		Long: "Prints the dashboard's front page as one HTML file that you can send to anyone, or as Markdown.\n" +
			"To post one every day, week or month, use opine alerts --digest.",
		Example: "  opine digest > digest.html\n  opine digest --from 2026-03-01 --to 2026-03-31 --format markdown",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			layout := digest.Format(strings.ToLower(format))
			if layout != digest.HTML && layout != digest.Markdown {
				return misusef("--format must be html or markdown, not %q", format)
			}
			var dashboard *url.URL
			if dashboardURL != "" {
				if dashboard, err = webAddress("--dashboard-url", dashboardURL); err != nil {
					return misuse{err}
				}
			}
			if err := checkDays(scope); err != nil {
				return err
			}
			db, err := a.OpenMigrated(cmd.Context())
			if err != nil {
				return err
			}
			defer db.Close()
			d, err := digest.Build(cmd.Context(), insight.New(db), scope.Filter(), dashboard)
			if errors.Is(err, store.ErrNoVersion) {
				return errors.New(noReviewsYet)
			}
			if err != nil {
				return err
			}
			if len(d.Summary) == 0 {
				a.explainNoMatch(scope)
			}
			return d.Write(os.Stdout, layout)
		},
	}
	flags := cmd.Flags()
	declareScope(flags, &scope)
	flags.StringVar(&format, "format", string(digest.HTML), "html or markdown")
	flags.StringVar(&dashboardURL, "dashboard-url", "", "`URL` of the dashboard, for links; without it there are none")
	return cmd
}
