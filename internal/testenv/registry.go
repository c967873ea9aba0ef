package testenv

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/bufbuild/protocompile"
	"github.com/twmb/avro"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
)

// RegistryLogin is what a Registry asks for. Its password is as awkward as a cloud's API secrets are.
const RegistryLogin = "reader:s3/c+r@t"

// Registry serves the read calls of Confluent's Schema Registry API on loopback.
type Registry struct {
	// URL holds the login.
	URL string
	// FailWith, unless it is 0, is the status of every answer.
	FailWith atomic.Int32
	// MissWith, unless it is 0, is the status for a schema that it lacks, without the registry's own code.
	MissWith atomic.Int32
	Requests atomic.Int32

	mutex   sync.Mutex
	schemas []registered
}

type registered struct {
	Subject    string      `json:"subject,omitempty"`
	Type       string      `json:"schemaType,omitempty"` // Left out for Avro.
	Schema     string      `json:"schema"`
	References []reference `json:"references,omitempty"`
}

type reference struct {
	Name    string `json:"name"`
	Subject string `json:"subject"`
	Version int    `json:"version"`
}

// NewRegistry starts a Registry that lasts as long as the test.
func NewRegistry(t testing.TB) *Registry {
	r := &Registry{}
	answer := func(w http.ResponseWriter, status int, body any) {
		w.Header().Set("Content-Type", "application/vnd.schemaregistry.v1+json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body) // The client may have gone.
	}
	mux := http.NewServeMux()
	lookUp := func(pattern string, missing int, is func(req *http.Request, id int, s registered) bool) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, req *http.Request) {
			r.mutex.Lock()
			defer r.mutex.Unlock()
			for i, s := range r.schemas {
				if is(req, i+1, s) {
					answer(w, http.StatusOK, s)
					return
				}
			}
			if status := int(r.MissWith.Load()); status != 0 {
				http.Error(w, http.StatusText(status), status)
				return
			}
			answer(w, http.StatusNotFound, map[string]any{"error_code": missing, "message": "Not found"})
		})
	}
	lookUp("GET /schemas/ids/{id}", 40403, func(req *http.Request, id int, _ registered) bool {
		return req.PathValue("id") == strconv.Itoa(id)
	})
	lookUp("GET /schemas/guids/{guid}", 40403, func(req *http.Request, id int, _ registered) bool {
		return req.PathValue("guid") == fmt.Sprintf("00000000-0000-0000-0000-%012x", id)
	})
	lookUp("GET /subjects/{subject}/versions/1", 40401, func(req *http.Request, _ int, s registered) bool {
		return req.PathValue("subject") == s.Subject
	})
	mux.HandleFunc("GET /schemas/types", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, []string{"JSON", "PROTOBUF", "AVRO"})
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		r.Requests.Add(1)
		user, password, _ := req.BasicAuth()
		switch {
		case r.FailWith.Load() != 0:
			w.WriteHeader(int(r.FailWith.Load()))
		case user+":"+password != RegistryLogin:
			answer(w, http.StatusUnauthorized, map[string]any{"error_code": 401, "message": "Unauthorized"})
		default:
			mux.ServeHTTP(w, req)
		}
	}))
	t.Cleanup(server.Close)
	r.URL = strings.Replace(server.URL, "://", "://"+RegistryLogin+"@", 1)
	return r
}

// Register adds version 1 of a subject, and returns the bytes that a record of it starts with.
// The kind is AVRO, PROTOBUF or JSON. Each reference has the name of its subject.
func (r *Registry) Register(subject, kind, schema string, references ...string) []byte {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	s := registered{Subject: subject, Type: strings.TrimPrefix(kind, "AVRO"), Schema: schema}
	for _, name := range references {
		s.References = append(s.References, reference{Name: name, Subject: name, Version: 1})
	}
	r.schemas = append(r.schemas, s)
	return binary.BigEndian.AppendUint32([]byte{0}, uint32(len(r.schemas)))
}

// Contract returns a file of the schemas folder.
func Contract(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(Root(), "schemas", name))
	Check(t, err)
	return string(text)
}

// Avro encodes a value, given as JSON, by the last of some schemas.
func Avro(t testing.TB, value string, schemas ...string) []byte {
	t.Helper()
	var named avro.SchemaCache
	var schema *avro.Schema
	var tree any
	decoder := json.NewDecoder(strings.NewReader(value))
	decoder.UseNumber()
	err := decoder.Decode(&tree)
	for _, text := range schemas {
		Check(t, err)
		schema, err = named.Parse(text)
	}
	Check(t, err)
	data, err := schema.Encode(tree)
	Check(t, err)
	return data
}

// Protobuf encodes a value, given as JSON, as a message type of main.proto among the files.
func Protobuf(t testing.TB, value, messageType string, files map[string]string) []byte {
	t.Helper()
	compiler := protocompile.Compiler{
		Resolver: protocompile.WithStandardImports(&protocompile.SourceResolver{
			Accessor: protocompile.SourceAccessorFromMap(files),
		}),
	}
	compiled, err := compiler.Compile(t.Context(), "main.proto")
	Check(t, err)
	message := dynamicpb.NewMessage(
		compiled[0].FindDescriptorByName(protoreflect.FullName(messageType)).(protoreflect.MessageDescriptor),
	)
	Check(t, protojson.Unmarshal([]byte(value), message))
	data, err := proto.Marshal(message)
	Check(t, err)
	return data
}
