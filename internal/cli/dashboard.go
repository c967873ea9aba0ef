package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"opine/internal/dashboard"
	"opine/internal/manual"
	"opine/internal/ops"
	"opine/internal/settings"
	"opine/internal/store"
	"opine/internal/upkeep"
)

const dashboardPort = "8080"

type dashboardFlags struct {
	dashboard.Config
	listen, passwordFile, editorPasswordFile string
	hosts, proxies                           []string
	// besideWorker is set by demo.
	besideWorker bool
}

func (d *dashboardFlags) declare(flags *pflag.FlagSet) {
	flags.StringVar(&d.listen, "listen", "",
		"`ADDRESS` of the dashboard; one that other machines can reach needs a login (default: 127.0.0.1:"+
			dashboardPort+")")
	flags.StringVar(&d.Password, "dashboard-password", "", "password that readers log in with; any user name will do")
	flags.StringVar(&d.passwordFile, "dashboard-password-file", "", "`FILE` that holds the --dashboard-password")
	flags.StringVar(&d.TrustedHeader, "trusted-header", "",
		"`NAME` of the header in which your proxy names the reader whom it has logged in")
	flags.StringSliceVar(&d.proxies, "trusted-proxies", nil,
		"`ADDRESSES` or ranges of the proxies that may set --trusted-header, such as 10.0.0.0/8")
	flags.StringVar(&d.EditorPassword, "editor-password", "",
		"password of the editors, who may make changes; everyone else can then only read")
	flags.StringVar(&d.editorPasswordFile, "editor-password-file", "", "`FILE` that holds the --editor-password")
	flags.StringSliceVar(&d.Editors, "editors", nil,
		"`NAMES` of the editors, as --trusted-header gives them; everyone else can then only read")
	flags.BoolVar(&d.ReadOnly, "read-only", false, "let nobody change anything")
	flags.BoolVar(&d.AllowImports, "allow-imports", false,
		"let editors import files and undo imports, even if other machines can reach the dashboard")
	flags.StringSliceVar(&d.hosts, "allowed-hosts", nil,
		"host `NAMES` that the dashboard answers to, beside localhost and IP addresses")
	flags.DurationVar(&d.QueryTimeout, "query-timeout", time.Minute, "how long one request may take")
}

// check completes the Config.
func (d *dashboardFlags) check(given *settings.Settings) error {
	password, err := settings.ReadSecret("--dashboard-password-file", d.passwordFile)
	d.Password = cmp.Or(password, d.Password)
	switch {
	case err != nil:
		return misuse{err}
	case d.QueryTimeout <= 0:
		return misusef("--query-timeout must be above 0")
	case (d.TrustedHeader == "") != (len(d.proxies) == 0):
		return misusef("--trusted-header and --trusted-proxies go together, since anyone else could send that header")
	}
	for _, login := range []string{"dashboard-password", "dashboard-password-file", "trusted-header"} {
		if origin := given.LeftEmpty(login); origin != "" && d.Password == "" && d.TrustedHeader == "" {
			return misusef("%s is empty, so the dashboard would have no login\n"+
				"Try: give it a value, or leave it out if you want no login", origin)
		}
	}
	for _, proxy := range settings.SplitList(strings.Join(d.proxies, ",")) {
		prefix, err := netip.ParsePrefix(proxy)
		if one, notOne := netip.ParseAddr(proxy); notOne == nil {
			prefix, err = one.Prefix(one.BitLen())
		}
		if err != nil {
			return misusef("--trusted-proxies takes IP addresses and ranges such as 10.0.0.0/8, not %q", proxy)
		}
		d.TrustedProxies = append(d.TrustedProxies, prefix)
	}
	for _, host := range settings.SplitList(strings.Join(d.hosts, ",")) {
		if strings.ContainsAny(host, "/*") {
			return misusef("--allowed-hosts takes whole names such as reviews.example.com, not %q", host)
		}
		d.Hosts = append(d.Hosts, host)
	}
	if host, _, _ := net.SplitHostPort(d.listen); host != "" { // A port alone is on loopback.
		d.Hosts = append(d.Hosts, host)
	}
	return d.checkEditors(given)
}

func (d *dashboardFlags) checkEditors(given *settings.Settings) error {
	password, err := settings.ReadSecret("--editor-password-file", d.editorPasswordFile)
	d.EditorPassword = cmp.Or(password, d.EditorPassword)
	for i, name := range d.Editors { // Only commas part them, since a name may have a space.
		d.Editors[i] = strings.TrimSpace(name)
	}
	d.Editors = slices.DeleteFunc(d.Editors, func(name string) bool { return name == "" })
	switch {
	case err != nil:
		return misuse{err}
	case len(d.Editors) > 0 && d.TrustedHeader == "":
		return misusef("--editors needs --trusted-header, since anyone can type any name beside a password\n" +
			"Try: --editor-password-file")
	case d.EditorPassword != "" && d.EditorPassword == d.Password:
		return misusef("--editor-password is the same as --dashboard-password, so every reader could edit")
	}
	for _, setting := range []string{"editor-password", "editor-password-file", "editors"} {
		if origin := given.LeftEmpty(
			setting,
		); origin != "" && d.EditorPassword == "" && len(d.Editors) == 0 &&
			!d.ReadOnly {
			return misusef("%s is empty, so everyone could edit\nTry: give it a value, or leave it out, or --read-only",
				origin)
		}
	}
	return nil
}

func (a *app) dashboard() *cobra.Command {
	var d dashboardFlags
	cmd := &cobra.Command{
		Use:   "dashboard",
		Short: "Serve the dashboard and its JSON API",
		Long: "Serves the dashboard until you press Ctrl-C. It reads its figures from ClickHouse. It uses Kafka\n" +
			"only to show the lag, and to send imported files to --topic. /api/openapi.json describes the\n" +
			"API.",
		Example: "  opine dashboard\n" +
			"  opine dashboard --listen 0.0.0.0:8080 --dashboard-password-file password.txt --allowed-hosts " +
			"reviews.example.com",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := d.check(&a.Settings); err != nil {
				return manual.See(manual.DashboardLogin, err)
			}
			return a.serveDashboard(cmd.Context(), d, cmp.Or(d.listen, dashboardPort))
		},
	}
	d.declare(cmd.Flags())
	return cmd
}

// serveDashboard takes the first of the addresses that is free.
func (a *app) serveDashboard(ctx context.Context, d dashboardFlags, addresses ...string) error {
	server, closeServer, err := a.openDashboard(ctx, d)
	if err != nil {
		return err
	}
	defer closeServer()
	listener, err := ops.Listen(addresses[0])
	for i := 1; err != nil && i < len(addresses); i++ {
		listener, err = ops.Listen(addresses[i])
	}
	if err != nil {
		return err
	}
	err = server.Run(ctx, listener, func() { fmt.Printf("Dashboard        http://%s/\n", listener.Addr()) })
	if errors.Is(err, dashboard.ErrOpen) {
		return manual.See(manual.DashboardLogin,
			misusef("%w: set --dashboard-password, or --trusted-header with --trusted-proxies", err))
	}
	return err
}

// openDashboard also starts the upkeep, unless this process has a worker for that.
func (a *app) openDashboard(ctx context.Context, d dashboardFlags) (_ *dashboard.Server, closeAll func(), _ error) {
	d.Topic = settings.SplitList(a.Topic)[0]
	// The local Kafka says nothing of a database that is elsewhere.
	if a.Brokers != "" || a.ClickHouse == "" {
		client, err := a.OpenKafka(d.Topic)
		if err == nil {
			client.Close()
			d.Kafka = a.OpenKafka
		} else if a.Brokers != "" {
			return nil, nil, err
		}
	}
	db, err := a.OpenDB()
	if err != nil {
		return nil, nil, err
	}
	if err := db.CheckMigrated(ctx); err != nil && !errors.Is(err, store.ErrNotMigrated) && !store.Outage(err) {
		return nil, nil, errors.Join(err, db.Close())
	}
	d.Infer = a.InferConfig(a.log)
	d.Infer.Device, d.Infer.Workers = "cpu", 1
	loop, stopLoop := upkeep.New(upkeep.Tools{DB: db, Infer: d.Infer, Log: a.log}), func() {}
	if !d.besideWorker {
		stopLoop = loop.Start(ctx, 0)
	}
	server := dashboard.New(d.Config, db, a.log)
	return server, func() {
		server.Close()
		stopLoop()
		loop.Close()
		db.Close()
	}, nil
}
