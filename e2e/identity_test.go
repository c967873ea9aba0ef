package e2e

import (
	"strings"
	"testing"

	"opine/internal/testenv"
)

// internal/pipeline has the many cases of which review a message is about. These need the commands.
func TestPublishKeepsReviewsApartWithKafkaAloneAndEraseFindsEach(t *testing.T) {
	t.Parallel()
	s, stop := onFolder(t, t.TempDir(), "embedded")
	defer stop()
	publish := func(args ...string) *process {
		return startProgram(t, binary, []string{"XDG_DATA_HOME=" + t.TempDir()},
			append([]string{"publish", "--brokers", s.brokers}, args...)...)
	}
	shop := writeFile(t, "id,date,text\n1001,2026-01-05,Aardvark\n1002,2026-01-06,Badger\n1003,2026-01-07,Cat")
	app := writeFile(t, "id,date,text\n1001,2026-02-05,Dingo\n1002,2026-02-06,Emu\n1003,2026-02-07,Fox")
	nameless := writeFile(t, "text,stars\nGecko,5\nHeron,4")

	publish(shop, app).exits(t, 1).says(t, `line 2: the id "1001"`, "for 3 rows", "--source or --id-prefix")
	if _, err := s.topic.Leaders(t.Context()); err == nil {
		t.Error("the topic was made")
	}
	for _, args := range [][]string{
		{shop, "--source", "shop"}, {app, "--source", "app"}, {app, "--source", "app"},
		{nameless}, {nameless, "--source", "survey"},
	} {
		publish(args...).exits(t, 0)
	}
	publish(writeFile(t, "id,deleted\n1003,true"), "--source", "app").exits(t, 0).says(t, "0 reviews and 1 delete")
	publish(app, "--source", "app").exits(t, 0)
	s.run(t, "run", "--until-idle", "--model", releasedBundle(t)).
		says(t, `"deletes":1`, "kept the stored state", "--exported-at today")
	s.expect(t, "SELECT source, text FROM reviews", "shop|Aardvark", "shop|Badger", "shop|Cat", "app|Dingo", "app|Emu",
		"survey|Gecko", "survey|Heron")

	gecko := testenv.Lines(t, s.db, "SELECT id FROM reviews WHERE text = 'Gecko'")[0]
	s.run(t, "erase", "1001", "1002@app", gecko).says(t, "Erased 3 reviews")
	for text, records := range map[string]int{"Aardvark": 0, "Emu": 0, "Gecko": 0, "Dingo": 3, "Badger": 1, "Heron": 2} {
		s.expectRecordsWith(t, text, records, "reviews")
	}
	s.expect(t, "SELECT count() FROM review_rows WHERE text IN ('Aardvark', 'Emu', 'Gecko')", "0")
	publish(app, "--source", "app", "--exported-at", "today").exits(t, 0)
	s.run(t, "replay", "--from", "topic", "--promote")
	s.expect(t, "SELECT text FROM reviews", strings.Fields("Badger Cat Dingo Fox Heron")...)
}

func TestAKeyIsAnIDOnlyWhereKafkaCompactsByIt(t *testing.T) {
	t.Parallel()
	s, compacted := newSetup(t), servers.Client(t, testenv.Name())
	createTopic(t, s.brokers, compacted.Topic(), 1, 1, "cleanup.policy=compact")
	testenv.Check(t, s.topic.EnsureTopic(t.Context(), 1))
	records := []string{`k1 => {"text": "First"}`, `k1 => {"text": "Second"}`}
	produceKeyed(t, s.topic, records...)
	produceKeyed(t, compacted, records...)
	start(t, "run", "--until-idle", "--model", releasedBundle(t), "--brokers", s.brokers, "--clickhouse", s.dsn,
		"--topic", s.topic.Topic()+","+compacted.Topic()).exits(t, 0)
	s.expect(t, "SELECT topic, text FROM reviews",
		join(s.topic.Topic(), "First"), join(s.topic.Topic(), "Second"), join(compacted.Topic(), "Second"))
}
