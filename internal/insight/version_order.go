package insight

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	// versionParts splits "v2.10.1-beta.3" into its numbers and what follows them.
	versionParts = regexp.MustCompile(`^[^\d]{0,20}?(\d+(?:[._]\d+)*)(.*)$`)
	oneDecimal   = regexp.MustCompile(`^\d+\.[1-9]$`)
	zeroAtEnd    = regexp.MustCompile(`^\d+\.[1-9]0$`)
	digits       = regexp.MustCompile(`\d+`)
	preRelease   = regexp.MustCompile(`(?i)^[-._ (]*(alpha|beta|rc|pre|dev|snapshot|[ab]\d)`)
	versionKey   = regexp.MustCompile(`(?i)versi[oóe]|vers[aã]o|wersj|build|release|firmware|(^|[^a-z])ver([^a-z]|$)`)
)

// areVersions reports whether an attribute's values are versions: most are like 5.2.1, or its name says so and
// most have a number. Nobody writes both 1.9 and 1.10 for amounts, so those are versions too.
func areVersions(key string, values []string) bool {
	like, named := 0, versionKey.MatchString(key) ||
		slices.ContainsFunc(values, oneDecimal.MatchString) && slices.ContainsFunc(values, zeroAtEnd.MatchString)
	for _, value := range values {
		parts := versionParts.FindStringSubmatch(value)
		if parts != nil && (named || strings.Count(parts[1], ".") >= 2 ||
			strings.HasPrefix(strings.ToLower(value), "v"+parts[1])) {
			like++
		}
	}
	return 2*like > len(values)
}

func isVersion(value string) bool { return versionParts.MatchString(value) }

// compareVersions puts 5.9 before 5.10, and 6.0-beta before 6.0. What is no version, such as "unknown", comes first.
func compareVersions(a, b string) int {
	x, y := versionParts.FindStringSubmatch(a), versionParts.FindStringSubmatch(b)
	if x == nil || y == nil {
		return cmp.Or(len(x)-len(y), cmp.Compare(a, b))
	}
	stage := func(suffix string) int {
		if preRelease.MatchString(suffix) {
			return 0
		}
		return 1
	}
	return cmp.Or(
		slices.Compare(numbers(x[1]), numbers(y[1])),
		stage(x[2])-stage(y[2]),
		cmp.Compare(
			digits.ReplaceAllStringFunc(x[2], padded),
			digits.ReplaceAllStringFunc(y[2], padded),
		),
		cmp.Compare(a, b),
	)
}

// numbers returns those of a version, padded, and without the zeros at its end, since 6.0 is 6.0.0.
func numbers(version string) (all []string) {
	for _, number := range digits.FindAllString(version, -1) {
		all = append(all, padded(number))
	}
	for len(all) > 0 && all[len(all)-1] == padded("0") {
		all = all[:len(all)-1]
	}
	return all
}

// padded lets numbers sort as text.
func padded(number string) string { return strings.Repeat("0", max(0, 20-len(number))) + number }
