package source

import (
	"regexp"
	"slices"
	"strings"
)

// zero matches what stands for "not set" where a column or a field cannot be null: 0, false, and the first day
// of MySQL, Go and .NET, SQL Server, and Unix in any zone.
var zero = regexp.MustCompile(
	`(?i)^(-?0*\.?0+|false|(0000-00-00|0001-01-01|1753-01-01|1900-01-01|1969-12-31|1970-01-01)([ T].*)?)$`)

// isUnset reports whether a value is absent, empty, or what a system writes in place of a null.
func isUnset(value any) bool {
	if spelt, single := scalar(value); single {
		spelt = strings.TrimSpace(spelt)
		return spelt == "" || zero.MatchString(spelt)
	}
	// Such as {"seconds": 0, "nanos": 0}, or Go's {"Time": "0001-01-01T00:00:00Z", "Valid": false}.
	object, _ := value.(map[string]any)
	for _, member := range object {
		if !isUnset(member) {
			return false
		}
	}
	list, listed := value.([]any)
	return len(object) > 0 || listed && !slices.ContainsFunc(list, func(item any) bool { return !isUnset(item) })
}
