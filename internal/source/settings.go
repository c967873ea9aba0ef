package source

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Revision numbers the rules by which a record becomes a review. Raise it with any change that gives
// a record another id, date or rating. `opine status` then says that a replay would bring older rows in line.
const Revision = 2

// With returns the mapping of other settings, with the same schema registry.
func (m *Mapping) With(settings Settings) (*Mapping, error) { return NewMapping(settings, m.registry) }

// Flags spells the settings for a shell, without those that are at their defaults.
// Two settings read a topic alike if their flags are equal.
func (s Settings) Flags() (flags []string) {
	add := func(flag, value, usual string) {
		if value != "" && value != usual {
			flags = append(flags, "--"+flag+" "+quoteForShell(value))
		}
	}
	addList := func(flag string, list map[string][]string, ordered bool) {
		for _, name := range slices.Sorted(maps.Keys(list)) {
			values := slices.Clone(list[name])
			if !ordered {
				slices.Sort(values)
			}
			add(flag, name+"="+strings.Join(values, ","), "")
		}
	}
	add("value-format", strings.ToLower(s.Format), FormatJSON)
	addList("map", s.Map, true)
	addList("only-if", s.OnlyIf, false)
	addList("skip-if", s.SkipIf, false)
	addList("delete-if", s.DeleteIf, false)
	if s.IDFromKey {
		flags = append(flags, "--id-from-key")
	}
	add("date-order", strings.ToLower(s.DateOrder), "")
	add("debezium-placeholder", s.Placeholder, DefaultPlaceholder)
	return flags
}

var plainWord = regexp.MustCompile(`^[\w.,:=/-]+$`)

func quoteForShell(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
