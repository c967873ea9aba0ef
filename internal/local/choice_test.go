package local

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"opine/internal/native"
)

func TestAFolderKeepsItsBrokerAndANewOneTakesApacheKafkaWhereItCanRun(t *testing.T) {
	const current, old, stub = `openjdk version "17.0.15" 2025-04-15`, `java version "1.8.0_292"`, "Unable to locate a Java Runtime."
	for _, c := range []struct {
		java          string
		jars          bool
		maker, wanted Broker
		want          string
	}{
		{current, true, "", Auto, "apache"},
		{`openjdk version "25" 2025-09-16`, true, Apache, Auto, "apache"},
		{"", true, "", Auto, "embedded: there is no Java 17"},
		{old, true, "", Auto, "embedded: there is no Java 17"},
		{stub, true, "", Auto, "embedded: there is no Java 17"},
		{current, false, "", Auto, "embedded: the jars"},
		{current, true, "", Embedded, "embedded: --local-kafka"},
		{current, true, Embedded, Auto, "embedded: it made this data folder"},
		{"", true, "", "", "error: there is no Java 17"},
		{"", true, Apache, Auto, "error: only Apache Kafka can read"},
		{current, true, Apache, Embedded, "error: the apache broker made"},
		{current, true, Embedded, Apache, "error: the embedded broker made"},
	} {
		dir := t.TempDir()
		t.Setenv("PATH", dir)
		t.Setenv("OPINE_NATIVE", dir)
		for path, present := range map[string]bool{
			string(native.Kafka) + "/jar": c.jars,
			apacheMetadata:                c.maker == Apache,
			embeddedData + "/log":         c.maker == Embedded,
		} {
			if present {
				if err := writeFile(filepath.Join(dir, path), ""); err != nil {
					t.Fatal(err)
				}
			}
		}
		if c.java != "" {
			if err := os.WriteFile(filepath.Join(dir, "java"), fmt.Appendf(nil, "#!/bin/sh\necho '%s' >&2\n", c.java),
				0o700); err != nil {
				t.Fatal(err)
			}
		}
		got := "apache"
		if why, err := chooseBroker(t.Context(), dir, c.wanted); err != nil {
			got = "error: " + err.Error()
		} else if why != "" {
			got = "embedded: " + why
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
