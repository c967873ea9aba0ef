package versions

import "testing"

func TestOnlyAnEarlierBuiltinOrAnEarlierFormatIsSuperseded(t *testing.T) {
	released, today := bundleAge{ReleasedBuiltins()[0], 1}, bundleAge{"today", 2}
	for name, c := range map[string]struct {
		builtin, active bundleAge
		want            bool
	}{
		"the built-in bundle itself":                 {today, today, false},
		"the released bundle, while it is built in":  {released, released, false},
		"an earlier built-in bundle":                 {today, released, true},
		"an earlier built-in bundle of this format":  {bundleAge{"today", 1}, released, true},
		"a user's bundle of an earlier format":       {today, bundleAge{"own", 1}, true},
		"a user's bundle of this format":             {today, bundleAge{"own", 2}, false},
		"a bundle of a later opine":                  {today, bundleAge{"later", 3}, false},
		"a bundle whose manifest is no longer there": {today, bundleAge{"own", 0}, false},
	} {
		if got := supersedes(c.builtin, c.active); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
