package source

import (
	"encoding/base64"
	"encoding/hex"
	"strconv"
	"time"

	"github.com/google/uuid"

	"opine/internal/source/wire"
)

// unwrapDocumentID turns an id that is a MongoDB document's _id in JSON, as Debezium's key has it, into its value:
// {"$oid": "5f1d…"} into 5f1d….
func (e *event) unwrapDocumentID(m *Message) {
	if !e.mapping.Stateful() || m.ID == "" || m.ID[0] != '{' && m.ID[0] != '"' {
		return
	}
	key, _ := e.key().(map[string]any)
	if len(key) != 1 || key["id"] != m.ID && key["_id"] != m.ID {
		return
	}
	tree, err := wire.JSON([]byte(m.ID))
	if id, single := scalar(tree); err == nil && single && id != "" {
		m.Origin.FormerID, m.Origin.Aliases = m.ID, append(m.Origin.Aliases, m.ID)
		m.ID = id
	}
}

// fromExtendedJSON returns the value within one of the objects by which MongoDB gives JSON its own types, such as
// {"$oid": "5f1d…"} or {"$date": 1772618400000}.
func fromExtendedJSON(tree any) (string, bool) {
	object, _ := tree.(map[string]any)
	if encoded, ok := object["$binary"]; ok {
		if inner, ok := encoded.(map[string]any); ok {
			return fromBinary(inner["base64"], inner["subType"])
		}
		return fromBinary(encoded, object["$type"])
	}
	if len(object) != 1 {
		return "", false
	}
	for name, inner := range object {
		switch name {
		case "$oid", "$uuid", "$numberInt", "$numberLong", "$numberDouble", "$numberDecimal":
			return scalar(inner)
		case "$date":
			spelt, single := scalar(inner)
			if millis, err := strconv.ParseInt(spelt, 10, 64); err == nil && millis != 0 {
				spelt = time.UnixMilli(millis).UTC().Format(time.RFC3339Nano)
			}
			return spelt, single
		case "$timestamp":
			seconds, found := find(inner, []string{"t"})
			spelt, single := scalar(seconds)
			return spelt, found && single
		}
	}
	return "", false
}

// fromBinary spells a UUID as one, and other bytes in hexadecimal.
func fromBinary(encoded, subtype any) (string, bool) {
	spelt, isString := encoded.(string)
	data, err := base64.StdEncoding.DecodeString(spelt)
	if id, notUUID := uuid.FromBytes(data); err == nil && notUUID == nil && (subtype == "04" || subtype == "4") {
		return id.String(), true
	}
	return hex.EncodeToString(data), isString && err == nil
}
