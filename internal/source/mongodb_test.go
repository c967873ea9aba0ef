package source

import (
	"fmt"
	"testing"

	"opine/internal/record"
)

func TestAMongoDBDocumentHasItsIDAndItsDate(t *testing.T) {
	for id, want := range map[string]string{
		`{"$oid": "596e275826f08b2730779e1f"}`: "596e275826f08b2730779e1f",
		`"r1"`:                                 "r1",
		`1004`:                                 "1004",
		`{"$numberLong": "1004"}`:              "1004",
		`{"$binary": "AAECAwQFBgcICQoLDA0ODw==", "$type": "04"}`: "00010203-0405-0607-0809-0a0b0c0d0e0f",
		`{"$binary": {"base64": "AAE=", "subType": "00"}}`:       "0001",
	} {
		key := fmt.Sprintf(`{"id": %q}`, id)
		insert := func(fields string) record.Record {
			document := fmt.Sprintf(`{"_id": %s, "text": "a", %s}`, id, fields)
			return newRecord(key, fmt.Sprintf(`{"op": "c", "source": {"connector": "mongodb"}, "after": %q}`, document))
		}
		review := fmt.Sprintf(`{"id":%q,"text":"a",`, want)
		for _, paths := range []string{"", "id=_id", "id=key:id"} {
			expectRead(t, Settings{Format: "debezium", Map: by(paths)},
				example{
					insert(`"createdAt": {"$date": 1619863200000}, "rating": {"$numberDecimal": "4.5"}`),
					review + `"rating":4.5,"time":"2021-05-01T10:00:00Z"}`,
				},
				example{insert(`"time": {"$date": "2021-05-01T10:00:00Z"}`), review + `"time":"2021-05-01T10:00:00Z"}`},
				example{
					insert(`"product": {"$oid": "5a"}, "time": {"$date": {"$numberLong": "1619863200000"}}`),
					review + `"product":"5a","time":"2021-05-01T10:00:00Z"}`,
				},
				example{newRecord(key, `{"op": "d", "before": null, "after": null}`), "delete " + want},
				example{newRecord(key, tombstone), "delete " + want})
		}
	}
}
