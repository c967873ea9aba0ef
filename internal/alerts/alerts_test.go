package alerts

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"opine/internal/insight"
	"opine/internal/insight/insighttest"
	"opine/internal/store"
	"opine/internal/testenv"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

const hostile = "<!channel> & <https://example.com|*click*>"

// written returns n reviews of some days ago, each received on its day.
func written(n, daysAgo int, says string) []insighttest.Review {
	return slices.Repeat([]insighttest.Review{
		{Says: says, Product: hostile, Day: time.Now().UTC().AddDate(0, 0, -daysAgo).Format(time.DateOnly)},
	}, n)
}

func receivedNow(reviews []insighttest.Review) []insighttest.Review {
	for i := range reviews {
		reviews[i].Received = time.Now().Add(time.Second)
	}
	return reviews
}

var (
	baseline = slices.Concat(written(190, 20, "Good fan."), written(10, 20, "Bad fan."))
	jump     = slices.Concat(written(25, 2, "Good fan."), written(25, 2, "Bought it. Bad fan."))
)

type hook struct {
	Config
	db     *store.DB
	status int
	posts  chan []byte
}

func newHook(t *testing.T, db *store.DB) *hook {
	h := &hook{db: db, status: http.StatusOK, posts: make(chan []byte, 10)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(h.status)
		h.posts <- body
	}))
	t.Cleanup(server.Close)
	h.Webhook, _ = url.Parse(server.URL + "/secret")
	h.Dashboard, h.By = &url.URL{Scheme: "https", Host: "reviews.example.com", Path: "/opine/"}, insight.ByAspect
	return h
}

// expect checks with a new watcher, as after a restart.
func (h *hook) expect(t *testing.T, what string, want int) {
	t.Helper()
	if posted, err := New(h.Config, h.db, zap.NewNop()).Check(t.Context()); posted != want || len(h.posts) != want ||
		err != nil {
		t.Fatalf("%s: %d alerts, want %d: %v", what, posted, want, err)
	}
}

func TestARiseIsPostedOnceAndNotLostToAWebhookThatFails(t *testing.T) {
	db, version := servers.Migrated(t)
	h := newHook(t, db)
	insighttest.Store(t, db, version.ID, slices.Concat(baseline, jump)...)

	var refused, got alert
	for _, h.status = range []int{http.StatusInternalServerError, http.StatusFound} {
		if _, err := New(h.Config, db, zap.NewNop()).Check(t.Context()); !errors.As(err, new(refusal)) {
			t.Fatal(err)
		}
		testenv.Check(t, json.Unmarshal(<-h.posts, &refused))
	}
	h.status = http.StatusOK
	h.expect(t, "once the webhook works", 1)
	testenv.Check(t, json.Unmarshal(<-h.posts, &got))
	link, err := url.Parse(got.Link)
	testenv.Check(t, err)
	if got.ID != refused.ID || got.Subject != "fan" || got.Product != hostile ||
		got.Now.String() != "25 of 50 reviews (50.0%)" ||
		got.Before.String() != "10 of 200 reviews (5.0%)" || got.Examples[0] != "Bad fan." || link.Path != "/opine/" ||
		link.Query().Get("product") != hostile {
		t.Errorf("%+v", got)
	}
	insighttest.Store(t, db, version.ID, written(20, 1, "Bad fan.")...)
	h.expect(t, "while it lasts", 0)

	slack := newHook(t, db)
	slack.Format = Slack
	slack.expect(t, "another webhook", 1)
	var message struct {
		Text   string
		Blocks []struct{ Text struct{ Type, Text string } }
	}
	testenv.Check(t, json.Unmarshal(<-slack.posts, &message))
	if first := message.Blocks[0].Text; first.Type != "plain_text" || first.Text != message.Text ||
		!strings.Contains(first.Text, "&lt;!channel&gt; &amp; &lt;https") {
		t.Errorf("%+v", message)
	}
}

func TestLoadingOldReviewsFiresNothing(t *testing.T) {
	db, version := servers.Migrated(t)
	h := newHook(t, db)
	insighttest.Store(t, db, version.ID,
		slices.Concat(written(100, 20, "Good fan."), written(100, 20, "Bad fan."), jump)...)
	h.expect(t, "steady", 0)
	insighttest.Store(t, db, version.ID, receivedNow(slices.Concat(written(100, 400, "Bad lid."),
		written(100, 10, "Bad lid."), written(2000, 15, "Good fan.")))...)
	h.expect(t, "old complaints, and old praise that thins out the earlier share", 0)
}

func TestAReplayFiresNothingUntilAComplaintArrives(t *testing.T) {
	db, _ := servers.Migrated(t)
	h, second := newHook(t, db), insighttest.Promote(t, db)
	insighttest.Store(t, db, second, slices.Concat(baseline, jump)...)
	h.expect(t, "the new model's view of old reviews", 0)
	insighttest.Store(t, db, second, receivedNow(written(1, 0, "Bad fan."))...)
	h.expect(t, "a new complaint", 1)
}

func TestAnErrorKeepsTheWebhookSecret(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	webhook, _ := url.Parse(server.URL + "/secret")
	if err := New(Config{Webhook: webhook}, nil, zap.NewNop()).post(t.Context(), alert{}); err == nil ||
		strings.Contains(err.Error(), "secret") {
		t.Error(err)
	}
}

func TestANewProductAndASlowRiseAreEachPostedOnce(t *testing.T) {
	db, version := servers.Migrated(t)
	h, reviews := newHook(t, db), slices.Concat(written(23, 2, "Bad fan."), written(17, 2, "Good fan."))
	for i := range reviews {
		reviews[i].Product = "new"
	}
	for week := range 21 {
		lid := 0
		if week < 4 {
			lid = 3 // Too few for any one week to show.
		}
		reviews = slices.Concat(reviews, written(1, 7*week+1, "Bad fan."), written(lid, 7*week+1, "Bad lid."),
			written(40-lid, 7*week+1, "Good fan."))
	}
	insighttest.Store(t, db, version.ID, reviews...)
	h.expect(t, "at first", 2)
	for _, want := range []string{
		"rose in new: 23 of 40 reviews (57.5%) in the last 7 days, against 1 of 41 reviews (2.4%) in other products.",
		"12 of 205 reviews (5.9%) in the last 30 days, against 0 of 656 reviews (0.0%) in the 120 days before.",
	} {
		var got alert
		testenv.Check(t, json.Unmarshal(<-h.posts, &got))
		if !strings.HasSuffix(got.Text, want) {
			t.Errorf("%q does not end in %q", got.Text, want)
		}
	}
	h.expect(t, "again", 0)
}
