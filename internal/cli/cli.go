// Package cli is opine's command line. Each command has a file.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.uber.org/zap"

	"opine/internal/manual"
	"opine/internal/settings"
)

// Exit codes.
const (
	exitFailure = 1
	exitMisuse  = 2
)

// misuse is an error in how a command was called, as opposed to a failure of its work.
type misuse struct{ error }

func (m misuse) Unwrap() error { return m.error }

func misusef(format string, args ...any) error { return misuse{fmt.Errorf(format, args...)} }

// app holds what the commands share.
type app struct {
	settings.Settings
	log    *zap.Logger
	stderr *console
	// working is set once the command line has been accepted.
	working bool
}

// Main runs the command that args name, and returns the exit code.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal then ends the process at once.

	a := &app{stderr: newConsole(os.Stderr)}
	root := a.root()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, context.Cause(ctx))) {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(a.stderr, "Error:", err)
	defer writeSee(a.stderr, manual.Of(err))
	_, misused := errors.AsType[misuse](err)
	_, invalid := errors.AsType[settings.InvalidError](err)
	if misused || invalid || !a.working {
		fmt.Fprintf(a.stderr, "Try: %s --help\n", cmd.CommandPath())
		return exitMisuse
	}
	return exitFailure
}

// writeSee names the place in the manual that helps, if there is one. It follows any "Try:".
func writeSee(w io.Writer, place manual.Place) {
	if place != "" {
		fmt.Fprintln(w, "See:", place.Path())
	}
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "opine",
		Short: "Tells a business what to fix first, in its customers' words",
		Long: "opine reads customers' reviews, finds what each one praises, complains about or asks for, and\n" +
			"tells you what to fix first. To try it, run opine demo, or opine demo FILE with your own\n" +
			"reviews.\n\n" +
			"Every flag can also be a variable (--log-level is OPINE_LOG_LEVEL) or a key of the --config\n" +
			"file. A flag beats a variable, and a variable beats the file.\n\n" +
			"The manual starts at " + manual.Index.Path(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) (err error) {
			known := flagsOf(cmd.Root())
			if err := errors.Join(a.Fill(cmd.Flags(), known), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			if err := a.Check(); err != nil {
				return err
			}
			if a.log, err = newLogger(a.stderr, a.LogLevel); err != nil {
				return err
			}
			a.working = true
			return nil
		},
	}
	a.Declare(root.PersistentFlags())
	root.AddCommand(a.demo(), a.local(), a.publish(), a.run(), a.score(), a.report(), a.dashboard(), a.themes(),
		a.alerts(), a.digest(), a.imports(),
		a.eval(), a.bench(), a.checkDevice(), a.labels(),
		a.corrections(), a.replay(), a.versions(), a.migrate(), a.status(), a.doctor(),
		a.dlq(), a.erase(), a.showConfig(),
		a.version())
	explainArguments(root)
	return root
}

// flagsOf returns the flags of a command and of all below it.
func flagsOf(cmd *cobra.Command) (known settings.Known) {
	add := func(flag *pflag.Flag) { known = append(known, flag) }
	cmd.Flags().VisitAll(add)
	cmd.PersistentFlags().VisitAll(add)
	for _, below := range cmd.Commands() {
		known = append(known, flagsOf(below)...)
	}
	return known
}

// explainArguments makes each command name the arguments that it takes. Cobra's own checks only count
// them, and call one too many an unknown command. A check that returns a misuse keeps its message.
func explainArguments(cmd *cobra.Command) {
	for _, below := range cmd.Commands() {
		explainArguments(below)
	}
	check := cmd.Args
	if check == nil || cmd.HasSubCommands() {
		return
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		err := check(cmd, args)
		if _, explained := errors.AsType[misuse](err); err == nil || explained {
			return err
		}
		_, takes, _ := strings.Cut(cmd.Use, " ")
		if len(args) == 0 {
			return misusef("%s needs %s", cmd.CommandPath(), takes)
		}
		return misusef("%s takes %s, not %q", cmd.CommandPath(), cmp.Or(takes, "only flags"), strings.Join(args, " "))
	}
}
