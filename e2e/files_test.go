package e2e

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"opine/internal/testenv"
	"opine/schemas"
)

func TestExportsInAnyOrderLeaveEachReviewOnceInItsLatestState(t *testing.T) {
	t.Parallel()
	march := writeFile(t, "Product,Reviewer,Date,Last updated,Stars,Review,Votes\n"+
		"Kettle,Ann,04/03/2025,,5,Great lid.,0\nKettle,Bo,21/03/2025,22/03/2025,4,Nice handle.,0\n"+
		"Kettle,,22/03/2025,,5,Great!,0\nKettle,,22/03/2025,,5,Great!,0\n")
	april := writeFile(t, "Export for April\n\nvotes;review;stars;last updated;date;reviewer;product\n"+
		"0;Loud whistle.;3,0;;01.04.2025;Cy;Kettle\n2;Great!;5,0;;22.03.2025;;Kettle\n"+
		"9;Awful handle.;1,0;09.04.2025;21.03.2025;Bo;Kettle\n")
	want := []string{
		"2025-03-04|5|Great lid.", "2025-03-21|1|Awful handle.", "2025-03-22|5|Great!", "2025-03-22|5|Great!",
		"2025-04-01|3|Loud whistle.",
	}

	s := newSetup(t)
	s.run(t, "publish", march).says(t, "CSV with commas, 4 rows", `"Stars", out of 5`, `"Date", day first`,
		`derived from product, "Reviewer" and time`, "Votes")
	s.run(t, "publish", april)
	s.run(t, "publish", march)
	s.run(t, "run", "--until-idle")
	if got := testenv.Lines(t, s.db, "SELECT day, stars, text FROM reviews"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestEveryRowIsPublishedOrInTheRejectsFile(t *testing.T) {
	t.Parallel()
	file := writeFile(t, "id,text,stars\na,Nice case.,4\nb,=Too, many,4\nc,,5\na,Weak case.,Like\nd,"+
		strings.Repeat("x", 1_000_000)+",1\n")
	p := newSetup(t).start(t, "publish", file, "--json").exits(t, 1)
	p.says(t, `"published":3,"read":5,"rejected":2`, "line 3: the row has 4 cells", "an id is repeated in 1 row",
		`line 5, "Like"`, file+".rejects")
	rejects := testenv.JSONLines[struct {
		Line        int
		Reason, Row string
	}](t, file+".rejects")
	if len(rejects) != 2 || rejects[0].Line != 3 || rejects[0].Row != "b,=Too, many,4" || rejects[1].Line != 6 ||
		!strings.Contains(rejects[1].Reason, "limit") {
		t.Errorf("the rejects are %.200v", rejects)
	}
	piped, temporary := exec.CommandContext(t.Context(), binary, "publish", "-", "--brokers", servers.Brokers,
		"--topic", testenv.Name()), t.TempDir()
	piped.Env, piped.Stdin = append(
		os.Environ(),
		"TMPDIR="+temporary,
	), strings.NewReader(
		"id,text\na,Good\nb,Too, many",
	)
	said, _ := piped.CombinedOutput()
	if left, _ := os.ReadDir(temporary); len(left) > 0 || !strings.Contains(string(said), "Sent 1 review") ||
		!strings.Contains(string(said), "Try: --rejects FILE") {
		t.Errorf("from a pipe it left %v, and said %s", left, said)
	}
	start(t, "publish", "--dry-run", file, "--rejects", file).exits(t, 2).says(t, "would overwrite")
	start(t, "score", file, "--date-order", "md").exits(t, 2).says(t, "dmy, mdy or ymd")
}

func TestAFileThatNeedsAFlagStopsAllBeforeAnythingIsSent(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	good, unclear := writeFile(t, "Nice case."),
		writeFile(t, "text,date\nNice case.,03/04/2025\nWeak case.,2 weeks ago\n")
	s.start(t, "publish", good, unclear).exits(t, 1).says(t, `"03/04/2025" on line 2`, "--date-order")
	if _, err := s.topic.Leaders(t.Context()); err == nil {
		t.Error("the topic was made")
	}
	s.run(t, "publish", unclear, "--date-order", "dmy", "--exported-at", "2025-04-15", "--dry-run", "--json").
		says(t, `"2025-04-03"`, `"2025-04-01"`)
}

func TestScoreAnswersAPipeOfMessagesAtOnceAndTakesAnyOtherFormatWhole(t *testing.T) {
	t.Parallel()
	cmd := exec.CommandContext(t.Context(), binary, "score", "--json")
	in, err := cmd.StdinPipe()
	testenv.Check(t, err)
	out, err := cmd.StdoutPipe()
	testenv.Check(t, err)
	testenv.Check(t, cmd.Start())
	answers := json.NewDecoder(out)
	for _, text := range []string{"Great screen.", "Weak hinge."} {
		var result schemas.Result
		fmt.Fprintf(in, "{\"text\": %q}\n", text)
		if err := answers.Decode(&result); err != nil || result.Text != text || result.Status != schemas.Scored {
			t.Fatalf("got %v, %v", result, err)
		}
	}
	in.Close()
	testenv.Check(t, cmd.Wait())

	cmd = exec.CommandContext(t.Context(), binary, "score", "--json")
	cmd.Stdin = strings.NewReader("score\tcontent\n4\tGreat screen.\n9\t\n")
	output, err := cmd.Output()
	testenv.Check(t, err)
	results := testenv.JSONLines[schemas.Result](t, writeFile(t, string(output)))
	if len(results) != 2 || results[0].RatingMax != 10 || results[0].Status != schemas.Scored ||
		results[1].Status != schemas.Empty {
		t.Errorf("got %s", output)
	}
}

// writeExport writes a CSV file of n rows without ids, each unlike any other.
func writeExport(b *testing.B, n int, named bool, text func(i int) string) string {
	path := filepath.Join(b.TempDir(), "reviews.csv")
	file, err := os.Create(path)
	testenv.Check(b, err)
	defer file.Close()
	w := csv.NewWriter(bufio.NewWriterSize(file, 1<<20))
	testenv.Check(b, w.Write([]string{"Product", "Reviewer", "Date", "Rating", "Country", "Review"}))
	for i := range n {
		at := time.Unix(1_600_000_000+int64(i)*7, 0).UTC().Format("1/2/2006 15:04")
		author := ""
		if named {
			author = fmt.Sprint("u", i)
		}
		testenv.Check(b, w.Write([]string{fmt.Sprint("p", i%500), author, at, fmt.Sprint(1 + i%5), "CA", text(i)}))
	}
	w.Flush()
	testenv.Check(b, w.Error())
	return path
}

// measure reports the speed and the most memory of the binary alone.
func measure(b *testing.B, rows int, args ...string) {
	for b.Loop() {
		cmd := exec.CommandContext(b.Context(), binary,
			append(args, "--brokers", servers.Brokers, "--topic", testenv.Name())...)
		var stdout output
		cmd.Stdout = &stdout
		testenv.Check(b, cmd.Start())
		peak := watchMemory(cmd.Process.Pid)
		if err := cmd.Wait(); err != nil || !strings.Contains(stdout.String(), fmt.Sprint(rows, " reviews")) {
			b.Fatalf("%v: %s", err, &stdout)
		}
		b.ReportMetric(float64(rows)/(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()).Seconds(),
			"rows/CPU-s")
		b.ReportMetric(peak, "peak-MiB")
	}
}

// watchMemory returns the peak of a process once it has ended, or 0 off Linux.
// The peak that wait reports would be this process's, which a child inherits.
func watchMemory(pid int) (mib float64) {
	for ; ; time.Sleep(50 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		_, peak, running := strings.Cut(string(status), "VmHWM:")
		var kib float64
		if _, err := fmt.Sscan(peak, &kib); err != nil || !running {
			return mib
		}
		mib = kib / 1024
	}
}

func BenchmarkPublishCSV(b *testing.B) {
	const rows = 500_000
	reviews := testenv.RealReviews(b, 49_141)
	for _, idsFrom := range []string{"author", "content"} {
		b.Run("ids from "+idsFrom, func(b *testing.B) {
			measure(b, rows, "publish", writeExport(b, rows, idsFrom == "author", func(i int) string {
				return reviews[i%len(reviews)].Text
			}))
		})
	}
}

func BenchmarkMemoryOfALongFile(b *testing.B) {
	for _, rows := range []int{1_000_000, 10_000_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			measure(b, rows, "publish", "--dry-run", writeExport(b, rows, true, func(int) string {
				return "Great screen, but the hinge is weak."
			}))
		})
	}
}
