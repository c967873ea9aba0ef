package settings

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
)

// plan returns a line of settings for each topic that run would read.
func plan(t *testing.T, yaml string, args ...string) (string, error) {
	t.Helper()
	s, w, flags, err := configure(t, yaml, args...)
	if err != nil {
		return "", err
	}
	if err := s.PlanWorker(w, flags); err != nil {
		return "", err
	}
	var lines []string
	for _, topic := range w.Topics {
		m := topic.Mapping.Settings()
		lines = append(lines, fmt.Sprintf("%s %s %q %q key=%t ids=%s out=%s",
			topic.Name, m.Format, m.Map, m.DeleteIf, m.IDFromKey, topic.Live(), cmp.Or(topic.Output, "-")))
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), "map[", "["), nil
}

func TestAMappingIsTheSameHoweverItIsWritten(t *testing.T) {
	const want = `reviews json ["attributes.Os":["device.os"] "rating_max":["10"] "text":["pros" "cons"]] ` +
		`["status":["rejected" "spam"]] key=true ids=reviews out=-`
	check := func(yaml string, args ...string) {
		t.Helper()
		if got, err := plan(t, yaml, args...); got != want {
			t.Errorf("%s %q gave\n%s, %v", yaml, args, got, err)
		}
	}
	check("", "--map", "text=pros,cons,rating_max=10", "--map", "attributes.Os = device.os", "--delete-if",
		"status=rejected", "--delete-if", "status=spam", "--id-from-key")
	check("map:\n  text: [pros, cons]\n  rating_max: 10\n  attributes.Os: device.os\ndelete-if:\n" +
		"  status: [rejected, spam]\nid-from-key: true")
	check("Map:\r\n  Text: pros, cons\r\n  rating-max: '10'\r\n  attributes: {Os: device.os}\r\n" +
		"DELETE_IF: status=rejected, spam\r\nid from key: Yes\r\n")
	check("topics:\n  reviews:\n    --map: [text=pros, cons, rating_max=10, attributes.Os=device.os]\n" +
		"    delete-if: {status: 'rejected,spam'}\n    id-from-key: on")
	t.Setenv("OPINE_MAP", "text=pros,cons,rating_max=10,attributes.Os=device.os")
	t.Setenv("OPINE_DELETE_IF", "status=rejected,spam")
	t.Setenv("OPINE_ID_FROM_KEY", "1")
	check("topics: [reviews]")
}

func TestEachTopicHasItsOwnSettingsBetweenTheFilesAndTheFlags(t *testing.T) {
	const yaml = `
id-from-key: true
map: {source: "fixed:Shop, Inc", product: sku}
topics:
  live: {value-format: debezium, output-topic: results, id-from-key: false, map: {product: item}}
  old: {backfill-of: live}
`
	const (
		live = `live debezium ["product":["item"] "source":["fixed:Shop, Inc"]] [] key=false ids=live out=results`
		old  = `old json ["product":["sku"] "source":["fixed:Shop, Inc"]] [] key=true ids=live out=results`
	)
	for _, c := range []struct{ yaml, args, want string }{
		{yaml, "", live + "\n" + old},
		{yaml, "--topic old", old},
		{
			yaml, "--topic live --map product=p --id-from-key",
			strings.NewReplacer("item", "p", "false", "true").Replace(live),
		},
		{"topic: a\ntopics: {b: }", "", "a json [] [] key=false ids=a out=-\nb json [] [] key=false ids=b out=-"},
		{"topic: [a, b]", "--backfill-of b", "a json [] [] key=false ids=b out=-\nb json [] [] key=false ids=b out=-"},
	} {
		if got, err := plan(t, c.yaml, strings.Fields(c.args)...); got != c.want {
			t.Errorf("%q gave\n%s, %v", c.args, got, err)
		}
	}
}

func TestAWrongTopicSettingIsNamed(t *testing.T) {
	for _, c := range []struct{ yaml, args, want string }{
		{"topics:\n  a:\n    device: cpu", "", `line 3: there is no setting "device" for one topic`},
		{"topics:\n  a: debezium", "", "line 2: settings must be written as NAME: VALUE"},
		{"topics:\n  - name: a", "", `write each of "topics" as NAME:`},
		{"topics: {a: , b: {map: {body: text}}}", "", "topic b: --map body: a review has no such field"},
		{"topics: {a b: }", "", "a topic's name must be"},
		{"map:\n  - text: body", "", "without dashes"},
		{"map: &loop {a: *loop}", "", `"map"`},
		{"map: {text: a, text: b}", "", "already defined"},
		{"topics: {a: {backfill-of: b}, b: {backfill-of: c}}", "", "is a backfill itself"},
		{"topics: {a: , b: {backfill-of: a, output-topic: o}}", "", "set output-topic there"},
		{"", "--map body", `--map takes NAME=VALUE, not "body"`},
		{"", "--skip-if type!=review", "single ="},
		{"", "--topic a,b --output-topic b", "--output-topic must differ"},
		{"", "--backfill-of live --output-topic live", "--output-topic must differ"},
		{"", "--topic a,b --dead-letter-topic b", "--dead-letter-topic must differ"},
	} {
		if _, err := plan(t, c.yaml, strings.Fields(c.args)...); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
