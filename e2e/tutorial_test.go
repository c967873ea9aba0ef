package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"opine/internal/testenv"
)

// Only the problems' names are compared, since a doubtful finding may move a figure from one processor to another.
func TestTheTutorialsFileGivesTheColumnsAndProblemsThatItShows(t *testing.T) {
	t.Parallel()
	page, s := repositoryFile(t, "docs/start/first-answer.md"), newSetup(t)
	columns := regexp.MustCompile(`(?m)^docs/start/(reviews\.csv: .*\n(?:  .*\n)+)`).FindStringSubmatch(page)
	problems := regexp.MustCompile(`(?m)^ \d\. [^:]+: `).FindAllString(page, -1)
	if columns == nil || len(problems) != 3 {
		t.Fatalf("the tutorial shows the columns %q and the problems %q", columns, problems)
	}

	s.run(t, "publish", filepath.Join(testenv.Root(), "docs", "start", "reviews.csv")).says(t, columns[1])
	s.run(t, "run", "--until-idle")
	report := s.run(t, "report", "--by", "problem", "--top", "3").stdout.String()
	for _, problem := range problems {
		if !strings.Contains(report, problem) {
			t.Errorf("the tutorial shows %q, and the report is\n%s", problem, report)
		}
	}
}
