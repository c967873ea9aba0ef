package e2e

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"opine/internal/testenv"
)

var rewrite = flag.Bool("rewrite", false, "rewrite the list of the public surface, and the generated pages")

// helpPage is what a command's --help says. The root's flags are those of every command.
type helpPage struct {
	command, summary string
	flags            []helpFlag
}

type helpFlag struct{ name, value, usage, standard string }

var (
	helpCommandLine = regexp.MustCompile(`(?m)^  ([\w-]+) +(.+)$`)
	helpFlagLine    = regexp.MustCompile(`(?m)^ +(?:-\w, )?--([\w-]+)(?: (\S+))?  +(.+?)(?: \(default "?(.*?)"?\))?$`)
)

// helpPages returns the page of a command and of all below it.
func helpPages(t testing.TB, summary string, path ...string) []helpPage {
	help := start(t, append(slices.Clone(path), "--help")...).exits(t, 0).stdout.String()
	section := func(title string) string {
		_, rest, _ := strings.Cut(help, "\n"+title+":\n")
		lines, _, _ := strings.Cut(rest, "\n\n")
		return lines
	}
	pages := []helpPage{{command: strings.Join(append([]string{"opine"}, path...), " "), summary: summary}}
	for _, match := range helpFlagLine.FindAllStringSubmatch(section("Flags"), -1) {
		if match[1] != "help" {
			pages[0].flags = append(pages[0].flags, helpFlag{match[1], match[2], match[3], match[4]})
		}
	}
	for _, match := range helpCommandLine.FindAllStringSubmatch(section("Available Commands"), -1) {
		if match[1] != "help" && match[1] != "completion" { // Those are cobra's.
			pages = append(pages, helpPages(t, match[2], append(slices.Clone(path), match[1])...)...)
		}
	}
	return pages
}

type metricFamily struct {
	name, kind, help string
	labels           []string
}

// metricFamilies returns opine's own, from a worker that has retried and stored, and so has them all.
func metricFamilies(t testing.TB, s setup) (families []metricFamily, worker *process, address endpoints) {
	worker, address = s.serve(t)
	worker.awaitSaying(t, "waiting for the topic")
	s.produce(t, `{"id": "a", "text": "Great screen, but the hinge is weak.", "product": "x1"}`, "not JSON")
	testenv.Eventually(t, "all is stored", func() bool { return s.stored(t) == 2 })
	s.run(t, "report", "--refresh")
	testenv.Eventually(t, "the worker has looked at the servers", func() bool {
		_, known := address.metrics(t)["opine_rollup_age_seconds"]
		return known
	})
	_, page := address.get(t, "/metrics")
	for _, match := range regexp.MustCompile(`# HELP (opine_\w+) (.*)\n# TYPE \w+ (\w+)\n(.*)`).
		FindAllStringSubmatch(page, -1) {
		family := metricFamily{name: match[1], help: match[2], kind: match[3]}
		for _, label := range regexp.MustCompile(`[{,](\w+)="`).FindAllStringSubmatch(match[4], -1) {
			if label[1] != "le" {
				family.labels = append(family.labels, label[1])
			}
		}
		families = append(families, family)
	}
	return families, worker, address
}

const generatedNote = "`make reference` writes this page from the program."

func tableRow(cells ...string) string {
	for i, cell := range cells {
		if !strings.HasPrefix(cell, "`") {
			cell = strings.NewReplacer("*", `\*`, "<", `\<`).Replace(cell)
		}
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

// configurationPage gives a flag one row, however many commands share it.
func configurationPage(pages []helpPage) string {
	row := func(f helpFlag, more ...string) string {
		if f.standard != "" {
			f.standard = "`" + f.standard + "`"
		}
		return tableRow(append([]string{"`" + strings.TrimSpace("--"+f.name+" "+f.value) + "`", f.standard, f.usage},
			more...)...)
	}
	var commands, common, others []string
	for _, f := range pages[0].flags {
		common = append(common, row(f))
	}
	takers := map[helpFlag][]string{}
	for _, page := range pages[1:] {
		name := strings.TrimPrefix(page.command, "opine ")
		commands = append(commands, tableRow("`"+name+"`", page.summary))
		for _, f := range page.flags {
			takers[f] = append(takers[f], name)
		}
	}
	for f, names := range takers {
		others = append(others, row(f, strings.Join(names, ", ")))
	}
	slices.Sort(others)
	return "# Settings\n\nYou can give each setting as a flag (`--log-level`), a variable (`OPINE_LOG_LEVEL`) " +
		"or a key of the `--config` YAML file (`log-level`). " +
		"[Commands](commands.md#settings) says more. " + generatedNote + "\n" +
		"\n## Commands\n\n| Command | Does |\n|---|---|\n" + strings.Join(commands, "") +
		"\n## Settings of every command\n\n| Flag | Default | Meaning |\n|---|---|---|\n" + strings.Join(common, "") +
		"\n## Settings of some commands\n\n| Flag | Default | Meaning | Commands |\n|---|---|---|---|\n" +
		strings.Join(others, "")
}

func metricsPage(families []metricFamily) string {
	page := "# Metrics\n\n`opine run --listen ADDR` serves these at `/metrics`, " +
		"beside those of Go and of the process. " +
		generatedNote + "\n\n| Metric | Type | Labels | Meaning |\n|---|---|---|---|\n"
	for _, f := range families {
		page += tableRow("`"+f.name+"`", f.kind, strings.Join(f.labels, ", "), f.help)
	}
	return page
}

func TestTheReferencePagesAreCurrent(t *testing.T) {
	t.Parallel()
	families, worker, _ := metricFamilies(t, newSetup(t))
	worker.signal(t, os.Interrupt).exits(t, 0)
	for path, want := range map[string]string{
		"docs/reference/settings.md": configurationPage(helpPages(t, "")),
		"docs/reference/metrics.md":  metricsPage(families),
	} {
		if *rewrite {
			testenv.Check(t, os.WriteFile(filepath.Join(testenv.Root(), path), []byte(want), 0o644))
		}
		if diff := cmp.Diff(repositoryFile(t, path), want); diff != "" {
			t.Errorf("%s is behind the program:\n%s\nTry: make reference", path, diff)
		}
	}
}
