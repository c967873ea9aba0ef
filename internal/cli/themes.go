package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"opine/internal/insight"
	"opine/internal/insight/themes"
	"opine/internal/store"
)

func (a *app) themes() *cobra.Command {
	var asJSON bool
	show := a.onThemes("show", "Print the themes as YAML", cobra.NoArgs,
		func(ctx context.Context, db *store.DB, _ []string) error {
			set, err := themes.Load(ctx, db)
			if err != nil {
				return err
			}
			if asJSON {
				return newJSON(os.Stdout).Encode(set)
			}
			return set.Write(os.Stdout)
		})
	show.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	cmd := &cobra.Command{
		Use:   "themes show|set|add|starter|suggest",
		Short: "Group categories, problems, aspects and phrases into themes",
		Long: "A theme is your own group of findings, such as all that one team answers for. A change to it\n" +
			"covers all reviews, old and new. You can also edit themes on the dashboard.\n\n" +
			"The starter sets are " + strings.Join(themes.StarterNames(), ", ") + ".",
		Example: "  opine themes add hotels\n  opine themes show > themes.yaml\n  opine themes set themes.yaml\n" +
			"  opine report --by theme",
		Args: cobra.NoArgs,
		RunE: show.RunE,
	}
	cmd.AddCommand(show, a.themesSuggest(),
		a.changeThemes("set", "Replace all themes", themes.Replace),
		a.addThemes(),
		&cobra.Command{
			Use:       "starter NAME",
			Short:     "Print a starter set as YAML",
			Args:      cobra.ExactArgs(1),
			ValidArgs: themes.StarterNames(),
			RunE: func(_ *cobra.Command, args []string) error {
				set, err := themes.Starter(args[0])
				if err != nil {
					return misuse{err}
				}
				return set.Write(os.Stdout)
			},
		})
	return cmd
}

func (a *app) onThemes(
	use, short string, args cobra.PositionalArgs, run func(context.Context, *store.DB, []string) error,
) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
		db, err := a.OpenMigrated(cmd.Context())
		if err != nil {
			return err
		}
		defer db.Close()
		return run(cmd.Context(), db, args)
	}}
}

func (a *app) addThemes() *cobra.Command {
	var product string
	cmd := a.changeThemes("add", "Add themes to those that you have",
		func(ctx context.Context, db *store.DB, set themes.Set) (themes.Changed, error) {
			return themes.Add(ctx, db, set.For(insight.Filter{}.Only(product, "").Products), "")
		})
	cmd.Flags().StringVar(&product, "product", "", "make these themes count only the reviews of this product")
	return cmd
}

func (a *app) changeThemes(
	verb, short string, change func(context.Context, *store.DB, themes.Set) (themes.Changed, error),
) *cobra.Command {
	return a.onThemes(verb+" FILE|STARTER", short+", from a YAML file or a starter set",
		cobra.ExactArgs(1), func(ctx context.Context, db *store.DB, args []string) error {
			set, err := readThemes(args[0])
			if err != nil {
				return err
			}
			now, err := change(ctx, db, set)
			if err == nil {
				fmt.Printf("There are now %s, and %s.\n",
					counted(len(now.Themes), "theme"), counted(len(now.Hidden), "hidden aspect"))
			}
			return err
		})
}

func readThemes(name string) (themes.Set, error) {
	if slices.Contains(themes.StarterNames(), strings.ToLower(name)) {
		return themes.Starter(name)
	}
	inputs, err := openInputs([]string{name})
	if err != nil {
		return themes.Set{}, fmt.Errorf("%w\nTry: a YAML file, or one of %s",
			err, strings.Join(themes.StarterNames(), ", "))
	}
	defer closeInputs(inputs)
	set, err := themes.Read(inputs[0])
	if err != nil {
		return set, fmt.Errorf("%s: %w", inputs[0].name, err)
	}
	return set, nil
}

func (a *app) themesSuggest() *cobra.Command {
	var asJSON bool
	var top uint
	cmd := a.onThemes("suggest", "List the largest aspects in no theme, and where they may belong", cobra.NoArgs,
		func(ctx context.Context, db *store.DB, _ []string) error {
			loose, err := insight.New(db).Unthemed(ctx, "")
			if err != nil {
				return err
			}
			loose = loose[:min(uint(len(loose)), cmp.Or(top, math.MaxUint))]
			if asJSON {
				return newJSON(os.Stdout).Encode(loose)
			}
			table := newTable(os.Stdout)
			fmt.Fprintln(table, "ASPECT\tREVIEWS\tMAY BELONG TO")
			for _, l := range loose {
				fmt.Fprintf(table, "%s\t%7d\t%s\n", printable(l.Name, 40), l.Reviews, printable(l.Suggested, 40))
			}
			return table.Flush()
		})
	cmd.Flags().UintVar(&top, "top", 30, "how many to list, up to 500")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON array")
	return cmd
}
