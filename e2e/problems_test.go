package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"opine/internal/testenv"
)

type reportedProblem struct {
	ID, Name, Category string
	Reviews            int
	Quotes             []string
}

// problems returns all that the report lists, and checks that the view has just those.
func (s setup) problems(t *testing.T, where string, flags ...string) []reportedProblem {
	t.Helper()
	var report struct{ Problems []reportedProblem }
	args := append([]string{"report", "--by", "problem", "--json", "--top", "0"}, flags...)
	testenv.Check(t, json.Unmarshal([]byte(s.run(t, args...).stdout.String()), &report))
	var lines []string
	for _, p := range report.Problems {
		lines = append(lines, fmt.Sprintf("%s|%s|%d", p.Name, p.Category, p.Reviews))
	}
	slices.Sort(lines)
	s.expect(t, "SELECT problem, category, count() FROM problem_reviews WHERE "+where+" GROUP BY ALL", lines...)
	return report.Problems
}

func TestAnAnalystGoesFromReviewsToWhatToFixFirst(t *testing.T) {
	t.Parallel()
	s, b := newSetup(t), newBrowser(t)
	s.run(t, "publish", filepath.Join(testenv.Root(), "internal", "cli", "sample_problems.jsonl"))
	s.run(t, "run", "--until-idle")
	problems := s.problems(t, "true")
	about := func(word string) reportedProblem {
		i := slices.IndexFunc(problems[:4], func(p reportedProblem) bool { return strings.Contains(p.Name, word) })
		if i < 0 || problems[i].Reviews < 9 || len(problems[i].Quotes) != 3 {
			t.Fatalf("no large problem is about %q: %+v", word, problems[:4])
		}
		return problems[i]
	}
	order, refund, logout := about("never"), about("refund"), about("out")
	s.problems(t, "day BETWEEN '2026-11-01' AND '2026-11-20'", "--from", "2026-11-01", "--to", "2026-11-20")
	s.run(t, "report", "--by", "category", "--to", "2026-10-31", "--csv").says(t, "category,reviews", "\ndelivery,")
	s.start(t, "report", "--from", "1.11.2026").exits(t, 2).says(t, "--from must be a day")
	s.run(t, "digest").
		says(t, "<!doctype html>", order.Name[1:], order.Quotes[0], fmt.Sprint(order.Reviews, " reviews ("))
	s.run(t, "digest", "--format", "markdown", "--from", "2026-11-01").says(t, "\n## 1. ", logout.Name[1:])

	server := s.start(t, "dashboard", "--listen", "0")
	home := dashboardOf(t, server)
	b.open(home)
	b.shows("h1", "Fix first")
	card := func(p reportedProblem) string { return fmt.Sprintf(`.problem:has(h3 [href*="%s"])`, p.ID) }
	b.shows(card(order)+" blockquote > bdi", order.Quotes...)
	b.click(card(order) + " .facts .figure")
	b.shows("#found h2", fmt.Sprint(order.Reviews, " reviews"))
	if _, body := dashboardEndpoints(t, server).get(t, "/api/digest?format=markdown"); body !=
		s.run(t, "digest", "--format", "markdown").stdout.String() {
		t.Errorf("the dashboard's digest is another:\n%s", body)
	}

	b.asPhone()
	b.open(home)
	b.click(card(order) + " .head button")
	b.eval(element(`dialog [aria-label=Name]`) + `.value = ""`)
	b.enter(`dialog [aria-label=Name]`, "<b>Lost")
	b.shows(card(order)+" h3", "<b>Lost")
	b.click(card(order) + " .head button")
	b.enter(`dialog [type=search]`, refund.Name)
	b.click(fmt.Sprintf(`dialog [aria-label="Merge %s"]`, refund.Name))
	b.shows(card(refund))
	b.fits()
	merged := s.problems(t, "true")
	i := slices.IndexFunc(merged, func(p reportedProblem) bool { return p.Name == "<b>Lost" })
	if i < 0 || merged[i].Reviews <= order.Reviews || merged[i].Reviews >= order.Reviews+refund.Reviews {
		t.Errorf("a review with both problems must count once: %+v", merged[:4])
	}
	b.click(".outcome button")
	b.until(element(card(refund)))
	b.click(card(logout) + " .head button")
	b.click("dialog p:last-child button")
	b.shows("#hidden-problems summary", "1 hidden")

	server.signal(t, syscall.SIGINT).exits(t, 0)
	naming := testenv.Lines(t, s.db, "SELECT review_id FROM problem_labels FINAL WHERE words = '"+
		strings.ReplaceAll(refund.Name, "'", "''")+"'")
	s.run(t, append([]string{"erase"}, naming...)...)
	s.expect(t, "SELECT count() FROM problem_labels WHERE review_id = '"+naming[0]+"'", "0")
	s.run(t, "run", "--until-idle")
	problems = s.problems(t, "true")
	i = slices.IndexFunc(problems, func(p reportedProblem) bool { return p.ID == refund.ID })
	if i < 0 || problems[i].Reviews != refund.Reviews-len(naming) || !strings.Contains(problems[i].Name, "refund") {
		t.Errorf("after erasing the review that names it, %+v became %+v", refund, problems[max(i, 0)])
	}
}
