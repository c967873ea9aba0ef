package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"opine/internal/testenv"
)

// drop drags a file onto the Imports page, and waits until it is read.
func (b browser) drop(name, content string) {
	b.t.Helper()
	b.until(element("#drop input"))
	file, _ := json.Marshal([]any{[]string{content}, name})
	b.eval(fmt.Sprintf(`((dataTransfer) => {
		dataTransfer.items.add(new File(...%s));
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
	})(new DataTransfer())`, file))
	b.until(element("#upload .choices"))
	b.settle()
}

// importIt presses the button of a file that was dropped, and waits until it is scored.
func (b browser) importIt(reviews string) {
	b.t.Helper()
	b.shows("#upload .primary", "Import "+reviews)
	listed := b.eval(`document.querySelectorAll("#history tbody tr").length`)
	b.click("#upload .primary")
	b.until(`document.querySelectorAll("#history tbody tr").length > ` + listed)
	b.shows("#history tbody tr:first-child .state a", "See what they say")
}

// undoImport presses the button in a row of the history, from 1.
func (b browser) undoImport(row int) {
	b.t.Helper()
	place := fmt.Sprintf("#history tbody tr:nth-child(%d)", row)
	b.click(place + " button")
	b.click("dialog .primary")
	b.shows(place+" .state", "Undone")
}

func TestAnAnalystImportsCorrectsAndUndoesInTheBrowser(t *testing.T) {
	t.Parallel()
	s, b := newSetup(t), newBrowser(t)
	home := dashboardOf(t, s.start(t, "dashboard", "--listen", "0"))
	b.open(home + "?page=imports")
	b.until(element("#refusal") + `?.innerText.includes("No worker would score")`)
	s.produce(
		t,
		`{"id": "a", "text": "The zip is awful.", "product": "Coat", "time": "2026-03-01", "as_of": "2026-03-01"}`,
	)
	s.start(t, "run")
	// expect waits for the figures of a page, and then for all that is stored.
	expect := func(reviews string, everything []string) {
		t.Helper()
		b.open(home + "?page=reviews")
		b.shows("#found h2", reviews)
		if everything != nil {
			testenv.Eventually(t, "all is as it was", func() bool { return slices.Equal(s.everything(t), everything) })
		}
		b.open(home + "?page=imports")
	}
	settled := func(reviews string) []string {
		s.run(t, "run", "--until-idle")
		expect(reviews, nil)
		return s.everything(t)
	}
	before := settled("1 review")

	const header, name = "id,date,updated_at,zz,text\n", `=1+1 <img src=x onerror="throw 1">.csv`
	may := header + "a,2026-03-01,2026-05-01,Coat,The zip is great.\n" +
		"b,2026-05-01,2026-05-01,<img src=x onerror=throw(1)>,=cmd() Rude staff.\n"
	june := header + "a,2026-03-01,2026-06-01,Coat,The box was torn.\nc,2026-06-01,2026-06-01,Hat,Lovely wool.\n"
	b.drop(name, may)
	b.choose(`#upload [aria-label="Product"]`, "zz")
	b.shows("#upload .review .about bdi:nth-child(3)", "Coat", "<img src=x onerror=throw(1)>")
	b.shows("#upload .review .text", "The zip is great.", "=cmd() Rude staff.")
	b.importIt("2 reviews")
	b.shows("#history tbody th > bdi", name)
	if rows := b.export("#history", "imports.csv"); rows[1][1] != "'"+name {
		t.Errorf("the export has %q", rows[1])
	}
	afterMay := settled("2 reviews")

	b.asPhone()
	b.drop("june.csv", june)
	b.until(element("#remembered"))
	b.fits()
	b.importIt("2 reviews")
	b.fits()
	expect("3 reviews", nil)
	s.forgetThePast(t)
	b.undoImport(1)
	expect("2 reviews", afterMay)

	// Now the earlier of two is undone first.
	b.drop("june.csv", june)
	b.importIt("2 reviews")
	s.forgetThePast(t)
	b.undoImport(3)
	s.expect(t, "SELECT product, text FROM reviews", "Coat|The box was torn.", "Hat|Lovely wool.")
	b.undoImport(1)
	expect("1 review", before)

	b.open(dashboardOf(t, s.start(t, "dashboard", "--listen", "0", "--read-only")) + "?page=imports")
	b.shows("#refusal", "Only an editor may import files and undo imports.")
	b.shows("#drop, #history tbody button")
}

func TestTheDemoLeadsFromTheSampleToOwnReviewsThatItKeeps(t *testing.T) {
	t.Parallel()
	private := []string{"XDG_DATA_HOME=" + t.TempDir(), "OPINE_LOCAL_KAFKA=embedded"}
	demo, b := startProgram(t, binary, private, "demo", "--listen", "0"), newBrowser(t)
	home := dashboardOf(t, demo)
	b.open(home + "?page=reviews")
	ofSample := b.eval(element("#found h2") + ".innerText")
	b.point("#sample a.button")
	b.drop("mine.csv", "rating,text\n2,The zip is awful.\n5,Lovely fabric.\n")
	b.importIt("2 reviews")
	b.open(home + "own/?page=reviews")
	b.shows("#found h2", "2 reviews")
	b.shows("#sample")
	b.open(home + "?page=reviews")
	b.shows("#found h2", ofSample)
	demo.signal(t, os.Interrupt).exits(t, 0)

	again := startProgram(t, binary, private, "demo", "--no-serve", writeFile(t, `{"text": "Rude staff."}`)).exits(t, 0)
	again.says(t, "3 reviews", "includes earlier imports")
	if strings.Contains(demo.stdout.String(), "earlier imports") {
		t.Errorf("the sample's report says:\n%s", &demo.stdout)
	}
}
