package dashboard

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

const (
	// mostAtOnce is how many requests are answered together. Each takes up to two of the driver's ten connections.
	mostAtOnce = 5
	// mostTokens bounds the work of checking a body. Themes at every limit have about 18,000.
	mostTokens = 50_000

	// An error tells of so many faults in a request, and quotes so many characters of each.
	mostFaults = 10
	mostQuoted = 300
)

// inTurn answers a request once few others are being answered, and gives an error its status. A request waits
// for at most half of its time, so that under any load, those that get their turn can still finish.
func inTurn[Out any](ctx context.Context, a api, answer func() (Out, error)) (out Out, err error) {
	waited := false
	select {
	case a.turns <- struct{}{}:
	default:
		waited = true
		select {
		case a.turns <- struct{}{}:
		case <-time.After(a.config.QueryTimeout / 2):
			return out, busy()
		case <-ctx.Done():
			return out, busy()
		}
	}
	defer func() { <-a.turns }()
	out, err = answer()
	switch {
	case err == nil:
		return out, nil
	case waited && (ctx.Err() != nil || errors.Is(err, context.DeadlineExceeded)):
		return out, busy()
	}
	return out, a.explain(ctx, err)
}

func busy() error {
	return huma.ErrorWithHeaders(
		huma.Error503ServiceUnavailable("the dashboard is busy with other readers. Try again shortly"),
		http.Header{"Retry-After": {"5"}})
}

// limitBodies keeps the refusal of a large request quick and short. Huma would check every value in
// it, and quote each that is wrong.
func limitBodies(config *huma.Config) {
	format := huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: unmarshalFew}
	config.Formats = map[string]huma.Format{"application/json": format, "json": format}
	config.Transformers = append(config.Transformers, func(_ huma.Context, _ string, body any) (any, error) {
		if refusal, ok := body.(*huma.ErrorModel); ok {
			shorten(refusal)
		}
		return body, nil
	})
}

func unmarshalFew(body []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	for range mostTokens {
		if _, err := decoder.Token(); err != nil {
			return json.Unmarshal(body, into) // It says better what is wrong, if this is not the end.
		}
	}
	return fmt.Errorf("the body has over %d names, values and brackets", mostTokens)
}

func shorten(refusal *huma.ErrorModel) {
	refusal.Detail = fmt.Sprintf("%.*s", 2*mostQuoted, refusal.Detail)
	if len(refusal.Errors) > mostFaults {
		refusal.Detail += fmt.Sprintf(". These are the first %d of %d faults", mostFaults, len(refusal.Errors))
		refusal.Errors = refusal.Errors[:mostFaults]
	}
	for _, fault := range refusal.Errors {
		fault.Location = fmt.Sprintf("%.*s", mostQuoted, fault.Location)
		fault.Message = fmt.Sprintf("%.*s", mostQuoted, fault.Message)
		// JSON has no way to write a value such as NaN.
		if quoted, err := json.Marshal(fault.Value); err != nil || len(quoted) > mostQuoted {
			fault.Value = nil
		}
	}
}
