package alerts

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"

	"opine/internal/insight/insighttest"
)

func TestADigestIsPostedOnceForEachPeriodWithReviews(t *testing.T) {
	db, version := servers.Migrated(t)
	h := newHook(t, db)
	h.Digest = "day"
	expect := func(what string, want bool) {
		t.Helper()
		if posted, err := New(h.Config, db, zap.NewNop()).PostDigest(t.Context()); posted != want || err != nil {
			t.Fatalf("%s: posted is %v: %v", what, posted, err)
		}
	}
	insighttest.Store(t, db, version.ID, written(4, 0, "No soap.")...)
	expect("with only today's reviews", false)

	insighttest.Store(t, db, version.ID, slices.Concat(written(3, 1, "No towels."), written(2, 1, "Good bed."))...)
	h.status = http.StatusInternalServerError
	if _, err := New(h.Config, db, zap.NewNop()).PostDigest(t.Context()); err == nil {
		t.Fatal("a refusal is no error")
	}
	refused := <-h.posts
	h.status = http.StatusOK
	expect("after a refusal", true)
	body := <-h.posts
	var post digestPost
	if err := json.Unmarshal(body, &post); err != nil || string(body) != string(refused) || post.Kind != "digest" ||
		post.From != post.To || !strings.Contains(post.Text, "5 reviews") || !strings.Contains(post.Markdown, "3 reviews (60%)") {
		t.Errorf("the post is %s: %v", body, err)
	}
	expect("after a restart", false)
	h.expect(t, "alerts beside digests", 0)

	h.Format, h.Product = Slack, hostile
	expect("for another audience", true)
	if body := string(<-h.posts); strings.Contains(body, "<!channel>") || !strings.Contains(body, "3 reviews (60%)") {
		t.Errorf("the post to Slack is %s", body)
	}
}
