package wire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/sr"

	"opine/internal/manual"
)

const registryTimeout = 15 * time.Second

// ErrOutage marks a failure of the registry, which says nothing about the record. Try it again.
var ErrOutage = manual.See(manual.SchemaRegistry, errors.New("the schema registry is not serving"))

// ErrRefused marks an outage that is the registry's refusal of the user and password.
var ErrRefused = errors.New("it refuses the user and password in --schema-registry")

// Registry reads Confluent's wire format, with the schemas of a schema registry.
// It asks for each schema once for each subject. A nil Registry refuses every record, naming the setting.
type Registry struct {
	client *sr.Client
	url    string // Without user and password.
	mutex  sync.Mutex
	known  map[schemaKey]compiled
}

// decoder reads a record's bytes after the prefix. Only Protobuf has an index.
type decoder func(data []byte, index []int) (any, error)

// compiled is a schema that is ready to read with, or why it never will be.
type compiled struct {
	format sr.SchemaType
	decode decoder
	err    error
}

// schemaFile is a schema, under the name by which others refer to it.
type schemaFile struct{ name, text string }

// NewRegistry checks a URL, which may hold a user and password. A password
// that is given beside it replaces that one. It connects on first use.
func NewRegistry(address, password string) (*Registry, error) {
	options := []sr.ClientOpt{sr.UserAgent("opine"), sr.HTTPClient(&http.Client{Timeout: registryTimeout})}
	scheme, rest, _ := strings.Cut(strings.TrimSpace(address), "://")
	// The login is cut out first, because API secrets often hold a slash that nobody escapes.
	if at := strings.LastIndex(rest, "@"); at >= 0 {
		user, spelt, _ := strings.Cut(rest[:at], ":")
		options, rest = append(options, sr.BasicAuth(unescape(user), cmp.Or(password, unescape(spelt)))), rest[at+1:]
	} else if password != "" {
		return nil, errors.New(
			"a password is set for the schema registry, but its URL names no user, as https://user@host does")
	}
	parsed, err := url.Parse(scheme + "://" + rest)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("--schema-registry must be like http://host:8081 or https://user:password@host")
	}
	client, err := sr.NewClient(append(options, sr.URLs(parsed.String()))...)
	return &Registry{client: client, url: parsed.String(), known: map[schemaKey]compiled{}}, err
}

func unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

// Reach returns nil if the registry answers and accepts the login, whatever that is allowed to see.
func (r *Registry) Reach(ctx context.Context) error {
	_, err := r.client.SupportedTypes(ctx)
	if err == nil || status(err) == http.StatusForbidden {
		return nil
	}
	return r.outage(err)
}

func (r *Registry) outage(err error) error {
	// An answer's body is left out, since a proxy may put anything there.
	if answer, ok := errors.AsType[*sr.ResponseError](err); ok {
		err = fmt.Errorf("it answers %d %s", answer.StatusCode, http.StatusText(answer.StatusCode))
		if answer.StatusCode == http.StatusUnauthorized {
			err = ErrRefused
		}
	}
	return fmt.Errorf("%w at %s: %w", ErrOutage, r.url, err)
}

// Framed reports whether data is in Confluent's wire format. The header is the record's
// __key_schema_id or __value_schema_id, in which newer serialisers can name the schema instead.
func Framed(data, header []byte) bool {
	return len(header) > 0 || len(data) >= 5 && data[0] == 0
}

// Decode reads data that is Framed. The subject is the topic's name with -key or -value, by which the registry finds
// the schema's context. An error other than ErrOutage is the record's own fault.
func (r *Registry) Decode(ctx context.Context, subject string, data, header []byte) (any, error) {
	if r == nil {
		return nil, errors.New("the record looks like Avro, Protobuf or JSON Schema, which needs --schema-registry")
	}
	var format sr.ConfluentHeader
	prefix := header
	if len(header) == 0 {
		prefix = data
	}
	id, guid, rest, err := format.DecodeIDOrGUID(prefix)
	if err != nil {
		return nil, errors.New("the record's header names no schema")
	}
	key := schemaKey{id: id, subject: subject}
	if guid != "" {
		key = schemaKey{guid: guid}
	}
	schema := r.schema(ctx, key)
	if schema.err != nil {
		return nil, schema.err
	}
	var index []int
	if schema.format == sr.TypeProtobuf {
		if index, rest, err = format.DecodeIndex(rest, MaxDepth); err != nil {
			return nil, fmt.Errorf("the record names no message type of %s", key)
		}
	}
	if len(header) == 0 {
		data = rest
	}
	tree, err := schema.decode(data, index)
	if err != nil {
		return nil, fmt.Errorf("the record does not fit %s: %w", key, err)
	}
	return tree, nil
}

// schema remembers what the registry gave, and never that it had nothing: that can change.
func (r *Registry) schema(ctx context.Context, key schemaKey) compiled {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if c, ok := r.known[key]; ok {
		return c
	}
	schema, files, err := r.fetch(ctx, key)
	if errors.Is(err, errAbsent) {
		return compiled{err: fmt.Errorf("the registry at %s lacks %s, or one that it refers to", r.url, key)}
	} else if err != nil {
		return compiled{err: fmt.Errorf("get %s: %w", key, r.outage(err))}
	}
	files = append(files, schemaFile{key.String(), schema.Schema.Schema})
	c := compiled{format: schema.Type}
	switch schema.Type {
	case sr.TypeAvro:
		c.decode, err = compileAvro(files)
	case sr.TypeProtobuf:
		c.decode, err = compileProtobuf(files)
	case sr.TypeJSON:
		c.decode = func(data []byte, _ []int) (any, error) { return strictJSON(data) }
	}
	if err != nil {
		c.err = fmt.Errorf("%s cannot be read: %w", key, err)
	}
	r.known[key] = c
	return c
}
