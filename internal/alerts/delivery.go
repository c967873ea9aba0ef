package alerts

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"opine/internal/flow"
)

const (
	postTimeout = 30 * time.Second
	// A webhook that asks for a wait of up to shortWait gets the post again within the check, mostTries in all.
	shortWait = time.Minute
	mostTries = 3
	// longestWait bounds what a webhook may ask for.
	longestWait = 24 * time.Hour
	// mostAnswerBytes are read of an answer, and mostReasonCharacters shown.
	mostAnswerBytes      = 64 << 10
	mostReasonCharacters = 300
)

// refusal is the answer of a webhook that did not take an alert.
type refusal struct {
	status int
	reason string
	// busy is set if it wants no post at all for now, and wait if it says for how long.
	busy bool
	wait time.Duration
}

func (r refusal) Error() string {
	text := fmt.Sprint("the webhook refused the alert with status ", r.status)
	if r.reason != "" {
		text += ": " + r.reason
	}
	switch {
	case r.wait > 0:
		return fmt.Sprintf("%s\nTry: again in %s, as it asks", text, r.wait.Round(time.Second))
	case r.busy || r.status >= http.StatusInternalServerError:
		return text + "\nTry: again later"
	}
	return text + "\nTry: check the webhook's address, and that --webhook-format is that of its service"
}

// post returns nil once the webhook has taken the alert.
func (w *Watcher) post(ctx context.Context, a alert) error {
	for try := 1; ; try++ {
		err := w.postOnce(ctx, a)
		refused, _ := errors.AsType[refusal](err)
		if refused.wait == 0 || refused.wait > shortWait || try == mostTries || flow.Sleep(ctx, refused.wait) != nil {
			return err
		}
	}
}

func (w *Watcher) postOnce(ctx context.Context, a alert) error {
	body, err := json.Marshal(a.in(w.config.Format))
	if err != nil {
		return err
	}
	address := *w.config.Webhook
	if w.config.Format == Discord { // It would otherwise answer before it knows whether the message is saved.
		query := address.Query()
		query.Set("wait", "true")
		address.RawQuery = query.Encode()
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	// A redirect would turn the post into a GET, which succeeds and delivers nothing.
	client := http.Client{Timeout: postTimeout, CheckRedirect: func(*http.Request, []*http.Request) error {
		return http.ErrUseLastResponse
	}}
	response, err := client.Do(request)
	if err != nil {
		// The whole URL is a secret.
		return fmt.Errorf("post to the webhook at %s: %w", address.Host, errors.Unwrap(err))
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(io.LimitReader(response.Body, mostAnswerBytes)) // The status holds without it.
	answer := string(content)
	if response.StatusCode/100 == 2 && !failsInWords(w.config.Format, answer) {
		return nil
	}
	quoted := slices.Concat(a.Examples, a.lines)
	wait := askedWait(response.Header.Get("Retry-After"), answer)
	return refusal{
		status: response.StatusCode, reason: withoutSecrets(reasonIn(answer), w.config.Webhook, quoted),
		busy: wait > 0 || response.StatusCode == http.StatusTooManyRequests, wait: wait,
	}
}

// teamsFailure is how a connector of Teams words a failure, under the status 200.
var teamsFailure = regexp.MustCompile(`(?i)delivery failed|returned HTTP error`)

// failsInWords reports whether an answer denies the success that its status gives.
func failsInWords(format Format, answer string) bool {
	if format == JSON { // The user's own receiver may answer anything.
		return false
	}
	return isPage(answer) || gjson.Get(answer, "ok").Type == gjson.False ||
		format == Teams && teamsFailure.MatchString(answer)
}

// isPage reports whether an answer is a web page, such as a proxy's for logging in.
func isPage(answer string) bool {
	return strings.HasPrefix(http.DetectContentType([]byte(answer)), "text/html")
}

// askedWait reads Retry-After, as seconds or as a date, or else Discord's field for it. It is 0 without either.
func askedWait(header, answer string) time.Duration {
	seconds, err := strconv.ParseFloat(header, 64)
	if at, dateErr := http.ParseTime(header); dateErr == nil {
		seconds = time.Until(at).Seconds()
	} else if err != nil {
		seconds = gjson.Get(answer, "retry_after").Float()
	}
	if seconds > 0 {
		return time.Duration(min(seconds, longestWait.Seconds()) * float64(time.Second))
	}
	return 0
}

// reasonIn picks out why a service refuses. Slack answers with a word, and Teams and Discord with JSON.
func reasonIn(answer string) string {
	if isPage(answer) {
		return "it answers with a web page"
	}
	if !gjson.Parse(answer).IsObject() {
		return answer
	}
	var parts []string
	for _, path := range []string{"error", "error.code", "error.message", "message", "detail"} {
		if value := gjson.Get(answer, path); value.Type == gjson.String {
			parts = append(parts, value.Str)
		}
	}
	return strings.Join(append(parts, gjson.Get(answer, "errors").Raw), " ")
}

// withoutSecrets makes a reason fit for a log, since an answer may repeat the address or the post.
func withoutSecrets(reason string, webhook *url.URL, examples []string) string {
	const telling = 12 // Bytes of a review that are enough to know it by.
	for _, example := range examples {
		if start := example[:min(len(example), telling)]; start != "" {
			reason, _, _ = strings.Cut(reason, start)
		}
	}
	password, _ := webhook.User.Password()
	query, _ := url.QueryUnescape(webhook.RawQuery) // The raw one is hidden too.
	const shortestSecret = 6
	for part := range strings.FieldsFuncSeq(
		strings.Join([]string{webhook.EscapedPath(), webhook.Path, webhook.RawQuery, query, password}, "/"),
		func(r rune) bool { return strings.ContainsRune("/&=", r) },
	) {
		if len(part) >= shortestSecret {
			reason = strings.ReplaceAll(reason, part, "***")
		}
	}
	printable := strings.FieldsFunc(reason, func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) })
	return shortened(strings.Join(printable, " "), mostReasonCharacters)
}
