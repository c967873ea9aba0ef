package wire

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"opine/schemas"
)

// A decimal past these is no rating and no id, and writing it out would take more than linear time.
const (
	maxDecimalBytes = 64
	maxDecimalScale = 256
)

// logical reads a number or bytes by the name that Avro, Kafka Connect or Debezium gives its type.
// It reports false for a type that needs no reading.
func logical(name string, scale int, value any) (any, bool) {
	switch value := value.(type) {
	case []byte:
		if name == "decimal" || name == "org.apache.kafka.connect.data.Decimal" {
			return unscale(value, scale), true
		}
	case int64:
		switch name {
		case "date", "io.debezium.time.Date", "org.apache.kafka.connect.data.Date":
			return Day(value), true
		case "timestamp-millis", "local-timestamp-millis", "io.debezium.time.Timestamp",
			"org.apache.kafka.connect.data.Timestamp":
			return instant(time.UnixMilli(value)), true
		case "timestamp-micros", "local-timestamp-micros", "io.debezium.time.MicroTimestamp":
			return instant(time.UnixMicro(value)), true
		case "timestamp-nanos", "local-timestamp-nanos", "io.debezium.time.NanoTimestamp":
			return instant(time.Unix(0, value)), true
		}
	}
	return nil, false
}

// Day returns the day that lies so many days after 1 January 1970.
func Day(days int64) schemas.Time {
	days = min(max(days, math.MinInt32), math.MaxInt32)
	return schemas.Time{At: time.Unix(days*24*60*60, 0).UTC(), Precision: schemas.Day}
}

func instant(at time.Time) schemas.Time {
	return schemas.Time{At: at.UTC(), Precision: schemas.Instant}
}

// unscale reads a big-endian two's complement integer as a decimal with scale digits after the point.
func unscale(digits []byte, scale int) any {
	if len(digits) > maxDecimalBytes || scale > maxDecimalScale || scale < -maxDecimalScale {
		return base64.StdEncoding.EncodeToString(digits)
	}
	n := new(big.Int).SetBytes(digits)
	if len(digits) > 0 && digits[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	return json.Number(decimal.NewFromBigInt(n, int32(-scale)).String())
}

// VariableDecimal reads Debezium's form of a decimal column without a fixed scale, which needs no schema.
func VariableDecimal(tree any) (any, bool) {
	object, _ := tree.(map[string]any)
	spelt, _ := object["scale"].(json.Number)
	scale, err := strconv.Atoi(string(spelt))
	if len(object) != 2 || err != nil {
		return nil, false
	}
	encoded, _ := object["value"].(string)
	digits, err := base64.StdEncoding.DecodeString(encoded)
	return unscale(digits, scale), err == nil && len(digits) > 0
}

// leaf turns a Go number or bytes into a tree's value.
func leaf(value any) any {
	switch value := value.(type) {
	case int32:
		return json.Number(strconv.FormatInt(int64(value), 10))
	case int64:
		return json.Number(strconv.FormatInt(value, 10))
	case uint32:
		return json.Number(strconv.FormatUint(uint64(value), 10))
	case uint64:
		return json.Number(strconv.FormatUint(value, 10))
	case float32:
		return float(float64(value), 32)
	case float64:
		return float(value, 64)
	case []byte:
		if utf8.Valid(value) {
			return string(value)
		}
		return base64.StdEncoding.EncodeToString(value)
	}
	return value
}

func float(n float64, bits int) any {
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return nil
	}
	return json.Number(strconv.FormatFloat(n, 'f', -1, bits))
}
