package insight

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"opine/internal/insight/insighttest"
	"opine/internal/insight/themes"
	"opine/internal/store"
	"opine/internal/testenv"
	"opine/schemas"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

type review = insighttest.Review

// hostile would end a string, name a parameter or start a comment, if it entered SQL as it is.
const hostile = `it's \ @version ? {x:String} $1 -- é😍`

func stored(t *testing.T, reviews ...review) (Reader, *store.DB) {
	t.Helper()
	db, version := servers.Migrated(t)
	insighttest.Store(t, db, version.ID, reviews...)
	return New(db), db
}

func setThemes(t *testing.T, db *store.DB, yaml string) {
	t.Helper()
	set, err := themes.Read(strings.NewReader(yaml))
	testenv.Check(t, err)
	must(themes.Replace(t.Context(), db, set))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func times(n int, r review) []review { return slices.Repeat([]review{r}, n) }

// mixed returns reviews of every sort, written in the first three months of 2025.
func mixed(n int) (reviews []review) {
	rng := rand.New(rand.NewPCG(1, 2))
	one := func(values ...string) string { return values[rng.IntN(len(values))] }
	for range n {
		r := review{
			Product: one("a", "b", hostile, ""), Source: one("shop", "app"), Stars: float64(rng.IntN(11)) / 2,
			Day: one(append(slices.Repeat([]string{fmt.Sprintf("2025-%02d-%02d", 1+rng.IntN(3), 1+rng.IntN(28))},
				12), "2025-02", "")...),
			Attributes: map[string]string{"country": one("CA", hostile)},
		}
		var said []string
		for range rng.IntN(5) {
			said = append(said, one("Good", "Okay", "Bad", "Poor", "No", "Add", "Bought")+
				one(" screen", " fan", " lid", " "+hostile, "")+".")
		}
		r.Says = strings.Join(said, " ")
		if r.Says == "" {
			r.Status = schemas.Status(one("empty", "failed", "unsupported_language"))
		}
		reviews = append(reviews, r)
	}
	return reviews
}
