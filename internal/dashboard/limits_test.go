package dashboard

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"go.uber.org/zap"
)

func TestAWrongRequestGetsAShortRefusalWhateverItsSize(t *testing.T) {
	var unknown strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&unknown, `"key%d": 1,`, i)
	}
	long := strings.Repeat("x", 800_000)
	for _, c := range []struct{ request, body, want string }{
		{"PUT /api/themes", `{"themes": [` + strings.Repeat("1,", 400_000) + `1]}`, "names, values and brackets"},
		{"PUT /api/themes", `{"themes": [` + strings.Repeat("1,", 40_000) + `1]}`, "expected object"},
		{"PUT /api/themes", `{` + unknown.String() + `"themes": []}`, "first 10 of 2000"},
		{"PUT /api/themes", `{"` + long + `": 1}`, "unexpected property"},
		{"PUT /api/themes", long, "invalid character"},
		{"PUT /api/themes", strings.Repeat(long, 11), "too large"},
		{"POST /api/themes/starters", `{"name": "` + long + `"}`, "cannot be used"},
		{"POST /api/try", `{"text": "` + long + `"}`, "5000"},
		{"GET /api/overview?" + strings.Repeat("stars=9&", 5000), "", "query.stars"},
		{"GET /api/overview?confidence=NaN", "", "from 0 to 1"},
		{"GET /api/reviews.csv?confidence=nan", "", "from 0 to 1"},
		{"GET /api/stars?confidence=Inf", "", "query.confidence"},
		{"GET /api/changes?confidence=-Inf", "", "query.confidence"},
	} {
		method, target, _ := strings.Cut(c.request, " ")
		response := httptest.NewRecorder()
		routes().ServeHTTP(response, httptest.NewRequest(method, target, strings.NewReader(c.body)))
		if got := response.Body.String(); response.Code/100 != 4 || len(got) > 10_000 ||
			!strings.Contains(got, c.want) {
			t.Errorf("%.40s %.40s: %d, and %d bytes: %.400s", c.request, c.body, response.Code, len(got), got)
		}
	}
}

func TestACrowdOfReadersWaitsItsTurnOrIsToldToComeBack(t *testing.T) {
	for _, c := range []struct {
		work time.Duration
		want map[int]int
	}{
		{time.Second, map[int]int{200: 30}},
		// The fourth five would get their turn after over half a minute.
		{11 * time.Second, map[int]int{200: 15, 503: 15}},
		{time.Hour, map[int]int{504: 5, 503: 25}},
	} {
		synctest.Test(t, func(t *testing.T) { // Its clock is not real, so nothing here takes time.
			mux := http.NewServeMux()
			a := api{
				New(Config{QueryTimeout: time.Minute}, nil, zap.NewNop()),
				humago.New(mux, huma.DefaultConfig("", "")),
			}
			route(a, "GET /api/work", "", func(ctx context.Context, _ *struct{}) (bool, error) {
				select {
				case <-time.After(c.work):
					return true, nil
				case <-ctx.Done():
					return false, ctx.Err()
				}
			})
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			responses := make([]*httptest.ResponseRecorder, 30)
			var readers sync.WaitGroup
			for i := range responses {
				responses[i] = httptest.NewRecorder()
				readers.Go(func() {
					mux.ServeHTTP(responses[i], httptest.NewRequestWithContext(ctx, "GET", "/api/work", nil))
				})
			}
			readers.Wait()
			got := map[int]int{}
			for _, response := range responses {
				got[response.Code]++
				if (response.Code == 503) != (response.Header().Get("Retry-After") != "") {
					t.Errorf("%d with headers %v", response.Code, response.Header())
				}
			}
			if fmt.Sprint(got) != fmt.Sprint(c.want) {
				t.Errorf("with %s for each: got %v, want %v", c.work, got, c.want)
			}
		})
	}
}
