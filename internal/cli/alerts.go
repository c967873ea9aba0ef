package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"opine/internal/alerts"
	"opine/internal/insight"
	"opine/internal/manual"
	"opine/internal/settings"
)

// schedules has the period of the digest for each value of --digest.
var schedules = map[string]insight.Step{"daily": "day", "weekly": "week", "monthly": "month"}

func (a *app) alerts() *cobra.Command {
	var config alerts.Config
	var webhook, webhookFile, format, dashboardURL, by, digest string
	var every time.Duration
	var once bool
	cmd := &cobra.Command{
		Use:   "alerts",
		Short: "Post a message to a webhook when complaints rise",
		Long: "Compares the last 7, 14 and 30 days with the time before them, for each problem and category. It\n" +
			"checks all products together, and each product alone. A rise that is beyond chance is posted\n" +
			"once, even if this command is restarted.\n\n" +
			"Run one process for each webhook.",
		Example: "  opine alerts --webhook-file slack.txt --dashboard-url https://reviews.example.com/\n" +
			"  opine alerts --webhook http://localhost:9000/hook --by theme --once",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			fromFile, err := settings.ReadSecret("--webhook-file", webhookFile)
			var webhookErr, dashboardErr, byErr error
			config.Webhook, webhookErr = webAddress("--webhook", cmp.Or(fromFile, webhook))
			config.Dashboard, dashboardErr = webAddress("--dashboard-url", dashboardURL)
			config.By, byErr = alertGrouping(by)
			config.Format, err = alerts.Format(strings.ToLower(format)), cmp.Or(err, webhookErr, dashboardErr, byErr)
			switch {
			case err != nil:
				return misuse{err}
			case format != "" && !slices.Contains(alerts.Formats(), config.Format):
				return misusef("--webhook-format must be json, slack, teams or discord, not %q", format)
			case digest != "" && schedules[digest] == "":
				return misusef("--digest must be daily, weekly or monthly, not %q", digest)
			case every < time.Second:
				return misusef("--every must be at least 1s")
			}
			db, err := a.OpenMigrated(cmd.Context())
			if err != nil {
				return err
			}
			defer db.Close()
			config.Digest = schedules[digest]
			watcher := alerts.New(config, db, a.log)
			if !once {
				watcher.Run(cmd.Context(), every)
				return nil
			}
			posted, err := watcher.Check(cmd.Context())
			fmt.Printf("Posted %s.\n", counted(posted, "alert"))
			digested, digestErr := watcher.PostDigest(cmd.Context())
			if digested {
				fmt.Println("Posted the digest.")
			}
			return manual.See(manual.NoAlert, errors.Join(err, digestErr))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&webhook, "webhook", "", "`URL` to post the alerts to")
	flags.StringVar(&webhookFile, "webhook-file", "", "`FILE` that holds the webhook's URL, to keep it secret")
	flags.StringVar(&format, "webhook-format", "",
		"json, slack, teams or discord (default: the one that fits the webhook's host, or else json)")
	flags.StringVar(&dashboardURL, "dashboard-url", "http://127.0.0.1:"+dashboardPort+"/",
		"`URL` of the dashboard, for links")
	flags.StringVar(&by, "by", "problem",
		"what to watch: problem (with categories), category, theme (with aspects in no theme) or aspect; a "+
			"model without categories has aspects in place of the first two")
	flags.StringVar(&config.Product, "product", "", "count only the reviews of this product")
	flags.StringVar(&config.Source, "source", "", "count only the reviews from this source")
	flags.StringVar(
		&digest,
		"digest",
		"",
		"also post a summary of what to fix first: daily, weekly or monthly",
	)
	flags.DurationVar(&every, "every", time.Hour, "how often to check")
	flags.BoolVar(&once, "once", false, "check once and exit")
	return cmd
}

// webAddress never quotes the address, which can be a secret.
func webAddress(flag, address string) (*url.URL, error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New(flag + " must be a URL that starts with https:// or http://")
	}
	return parsed, nil
}

func alertGrouping(by string) (insight.Grouping, error) {
	name := strings.TrimSuffix(strings.Replace(strings.ToLower(by), "categories", "category", 1), "s")
	if !slices.Contains([]string{"problem", "category", "aspect", "theme"}, name) {
		return "", misusef("--by must be problem, category, aspect or theme, not %q", by)
	}
	return insight.Grouping(name), nil
}
