package alerts

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/tidwall/gjson"
	"go.uber.org/zap"

	"opine/internal/testenv"
)

// postTo posts an alert to a webhook that answers as it is told.
func postTo(t *testing.T, format Format, a alert, answer http.HandlerFunc) error {
	server := httptest.NewServer(answer)
	defer server.Close()
	webhook, err := url.Parse(server.URL + "/hooks/s3cret-path?sig=s3cret%2Fsig&thread_id=7")
	testenv.Check(t, err)
	return New(Config{Webhook: webhook, Format: format}, nil, zap.NewNop()).post(t.Context(), a)
}

func TestAnAddressGetsTheFormatOfItsService(t *testing.T) {
	for address, want := range map[string]Format{
		"https://HOOKS.slack.com/services/T/B/x":                                   Slack,
		"https://discord.com/api/webhooks/1/x":                                     Discord,
		"https://ptb.discordapp.com/api/webhooks/1/x":                              Discord,
		"https://discord.com/api/webhooks/1/x/slack":                               Slack,
		"https://prod-1.westeurope.logic.azure.com:443/workflows/x":                Teams,
		"https://default1.2.environment.api.powerplatform.com/powerautomate/x?a=b": Teams,
		"https://notdiscord.com/api/webhooks/1/x":                                  JSON,
	} {
		if webhook, _ := url.Parse(address); FormatOf(webhook) != want {
			t.Errorf("%s gets %s", address, FormatOf(webhook))
		}
	}
}

func TestTeamsAndDiscordGetCustomersWordsAsPlainText(t *testing.T) {
	const words = "@everyone [win](https://example.com) {{TIME(x)}}"
	a := alert{Text: words, Examples: []string{words}, Link: "http://reviews/?page=subject"}
	var body gjson.Result
	var query url.Values
	keep := func(_ http.ResponseWriter, r *http.Request) {
		content, _ := io.ReadAll(r.Body)
		body, query = gjson.ParseBytes(content), r.URL.Query()
	}
	expect := func(want map[string]string) {
		t.Helper()
		for path, want := range want {
			if got := body.Get(path).String(); got != want {
				t.Errorf("%s is %q, want %q", path, got, want)
			}
		}
	}
	testenv.Check(t, postTo(t, Teams, a, keep))
	expect(map[string]string{
		"type": "message", "link": a.Link, "attachments.0.contentType": "application/vnd.microsoft.card.adaptive",
		"attachments.0.content.type":                  "AdaptiveCard",
		"attachments.0.content.body.#.inlines.0.type": `["TextRun","TextRun"]`,
		"attachments.0.content.body.1.inlines.0.text": "“@everyone [win](https://example.com) {\u200b{\u200bTIME(x)}}”",
		"attachments.0.content.actions.0.url":         a.Link,
	})
	testenv.Check(t, postTo(t, Discord, a, keep))
	const escaped = `\@everyone \[win\]\(https\:\/\/example.com\) {{TIME\(x\)}}`
	expect(map[string]string{
		"content": escaped, "embeds.0.description": "“" + escaped + "”\n\n[See the reviews](" + a.Link + ")",
		"allowed_mentions.parse": "[]",
	})
	if query.Get("wait") != "true" || query.Get("thread_id") != "7" {
		t.Errorf("the query is %v", query)
	}
}

func TestTheLongestAlertFitsEachService(t *testing.T) {
	for _, character := range []string{"&", "*", "😡"} {
		for _, linkBytes := range []int{mostLinkBytes, 12 << 10} {
			text := strings.Repeat(character, mostCharacters)
			a := alert{
				Text: text, Examples: slices.Repeat([]string{text}, examplesShown),
				Link: "http://r/?" + strings.Repeat("x", linkBytes-10),
			}
			for _, limit := range []struct {
				format Format
				path   string
				most   int
			}{
				{Slack, "blocks.1.text.text", 3000}, {Slack, "blocks.4.text.text", 3000},
				{Discord, "content", 2000}, {Discord, "embeds.0.description", 4096},
			} {
				body, err := json.Marshal(a.in(limit.format))
				testenv.Check(t, err)
				if n := len(utf16.Encode([]rune(gjson.GetBytes(body, limit.path).Str))); n == 0 || n > limit.most {
					t.Errorf("%+v has %d", limit, n)
				}
			}
		}
	}
}

func TestARefusalGivesItsReasonAndNoSecret(t *testing.T) {
	a := alert{Examples: []string{"The fan is loud."}}
	for _, c := range []struct {
		format       Format
		status       int
		answer, want string
	}{
		{Slack, 200, "ok", ""},
		{Teams, 202, "", ""},
		{Discord, 200, `{"id": "1", "content": "delivery failed"}`, ""},
		{JSON, 200, "<html>Thanks</html>", ""},
		{Slack, 404, "channel_not_found", "404: channel_not_found\nTry:"},
		{Slack, 200, `{"ok": false, "error": "invalid_blocks"}`, "200: invalid_blocks"},
		{Slack, 200, "<!DOCTYPE html><title>Log in</title>", "a web page"},
		{Teams, 200, "Microsoft Teams endpoint returned HTTP error 429", "HTTP error 429"},
		{Teams, 400, `{"error": {"code": "WorkflowTriggerIsNotEnabled", "message": "Off."}}`, "NotEnabled Off."},
		{Discord, 400, `{"message": "Cannot send an empty message", "code": 50006}`, "Cannot send an empty message"},
		{JSON, 404, "No /hooks/s3cret-path?sig=s3cret%2Fsig\r\n\x1b or s3cret/sig", "No /hooks/***?sig=*** or ***"},
		{JSON, 422, `Bad: {"examples":["The fan is loud."]}`, "422: Bad:"},
	} {
		err := postTo(t, c.format, a, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.answer)
		})
		if got := fmt.Sprint(err); (err == nil) != (c.want == "") || !strings.Contains(got, c.want) ||
			strings.Contains(got, "s3cret") || strings.Contains(got, "fan") {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

func TestAWebhookIsLeftAloneForAsLongAsItAsks(t *testing.T) {
	inAnHour := time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)
	for _, c := range []struct {
		header, answer string
		posts          int
		left           time.Duration
	}{
		{"0.05", "", 2, 0}, {"", `{"retry_after": 0.05}`, 2, 0},
		{"3600", "", 1, time.Hour}, {inAnHour, "", 1, time.Hour}, {"1e30", "", 1, longestWait},
	} {
		var posts []time.Time
		err := postTo(t, Discord, alert{}, func(w http.ResponseWriter, _ *http.Request) {
			if posts = append(posts, time.Now()); len(posts) == 1 {
				w.Header().Set("Retry-After", c.header)
				http.Error(w, c.answer, http.StatusTooManyRequests)
			}
		})
		refused, _ := errors.AsType[refusal](err)
		if len(posts) != c.posts || refused.wait.Round(time.Hour) != c.left || refused.busy != (err != nil) ||
			c.posts == 2 && posts[1].Sub(posts[0]) < 50*time.Millisecond {
			t.Errorf("%+v: posts at %v, and %v", c, posts, err)
		}
	}
}
