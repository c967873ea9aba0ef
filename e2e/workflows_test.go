package e2e

import (
	"regexp"
	"strings"
	"testing"
)

func TestWorkflowsBuildWithTheLatestPatchOfTheModulesGo(t *testing.T) {
	t.Parallel()
	release := regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindStringSubmatch(repositoryFile(t, "go.mod"))[1]
	for _, name := range []string{"ci", "release"} {
		workflow := repositoryFile(t, ".github/workflows/"+name+".yml")
		latest := strings.Count(workflow, `{go-version: "`+release+`", check-latest: true}`)
		if setups := strings.Count(workflow, "actions/setup-go"); setups == 0 || latest != setups {
			t.Errorf("%s.yml sets Go up %d times, and %d times with the latest %s", name, setups, latest, release)
		}
	}
}

// Go exits with 2 after a panic, as opine does after a misuse.
func TestTheReplayJobIsTriedAgainWhateverItsExitCode(t *testing.T) {
	t.Parallel()
	if job := repositoryFile(t, "deploy/kubernetes/replay/job.yaml"); strings.Contains(job, "onExitCodes") {
		t.Errorf("the Job goes by exit codes:\n%s", job)
	}
}
