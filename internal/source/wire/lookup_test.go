package wire

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"opine/internal/testenv"
)

// answering returns a Registry whose server gives these bodies by path and query, and otherwise a plain 404.
func answering(t *testing.T, answer func(request string) string) *Registry {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request := strings.TrimSpace(r.URL.Path + " " + r.FormValue("subject"))
		if body := answer(request); body != "" {
			fmt.Fprint(w, body)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	registry, err := NewRegistry(server.URL, "")
	testenv.Check(t, err)
	return registry
}

func TestARegistryThatServesAndRefusesAnIDInAnyWordsBlamesTheRecord(t *testing.T) {
	server, registry := open(t)
	for _, status := range []int32{400, 404, 410, 422} {
		server.MissWith.Store(status)
		for _, record := range [][2]string{
			{"\x00\x80\x00\x00\x01", ""}, {"\x00\x00\x00\x00\x63", ""}, {"{}", "\x01" + strings.Repeat("g", 16)},
			{string(server.Register("dangling", "AVRO", `"shop.Gone"`, "shop.Gone")), ""},
		} {
			_, err := registry.Decode(t.Context(), "t-value", []byte(record[0]), []byte(record[1]))
			if err == nil || errors.Is(err, ErrOutage) || !strings.Contains(err.Error(), "lacks schema") {
				t.Errorf("%q under status %d gave %v", record, status, err)
			}
		}
	}
}

func TestAProxysNotFoundWhileTheRegistryRestartsBlamesNoRecord(t *testing.T) {
	requests := 0
	registry := answering(t, func(request string) string {
		switch requests++; {
		case requests == 1:
			return ""
		case request == "/schemas/types":
			return `["AVRO"]`
		}
		return `{"schema": "\"string\""}`
	})
	tree, err := registry.Decode(t.Context(), "t-value", []byte{0, 0, 0, 0, 1, 2, 'a'}, nil)
	expect(t, tree, err, `"a"`)
}

func TestAnIDAndItsReferencesAreLookedUpInTheContextOfTheTopicsSubject(t *testing.T) {
	record := func(field string) string {
		return fmt.Sprintf(`{"schema": %q}`,
			`{"type": "record", "name": "R", "fields": [{"name": "`+field+`", "type": "string"}]}`)
	}
	const referring = `"schema": "\"R\"", "references": [{"name": "R", "subject": "R", "version": 1}]}`
	answers := map[string]string{
		"/schemas/types":                      `["AVRO"]`,
		"/schemas/ids/1":                      record("default"),
		"/schemas/ids/1 plain-value":          record("other"),
		"/schemas/ids/1 older-value":          "{" + referring,
		"/schemas/ids/1/versions older-value": `[{"subject": ":.shop:older-value", "version": 1}]`,
		"/schemas/ids/1 newer-value":          `{"subject": ":.shop:newer-value", ` + referring,
		"/schemas/ids/1 silent-value":         "{" + referring,
		"/subjects/:.shop:R/versions/1":       record("shop"),
		"/subjects/R/versions/1":              record("default"),
	}
	registry := answering(t, func(request string) string { return answers[request] })
	for subject, want := range map[string]string{
		"plain-value": "other", "older-value": "shop", "newer-value": "shop", "silent-value": "default",
		"unknown-value": "default",
	} {
		tree, err := registry.Decode(t.Context(), subject, []byte{0, 0, 0, 0, 1, 2, 'a'}, nil)
		expect(t, tree, err, `{"`+want+`":"a"}`)
	}
}

func TestAProtobufSchemaThatOnlyImportsPubliclyStandsForThatFile(t *testing.T) {
	const header = `syntax = "proto3"; `
	server, registry := open(t)
	server.Register("leaf.proto", "PROTOBUF",
		header+`package shop; message Ping { int32 n = 1; } message Review { int32 stars = 1; }`)
	once := server.Register("once.proto", "PROTOBUF", header+`import public "leaf.proto";`, "leaf.proto")
	twice := server.Register("t-value", "PROTOBUF", header+`import public "once.proto";`, "once.proto")
	for _, prefix := range [][]byte{once, twice} {
		for index, want := range map[string]string{"\x00": `{"n":4}`, "\x02\x02": `{"stars":4}`} {
			tree, err := registry.Decode(t.Context(), "t-value", slices.Concat(prefix, []byte(index+"\x08\x04")), nil)
			expect(t, tree, err, want)
		}
	}
}
