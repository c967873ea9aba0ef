package local

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"opine/internal/native"
)

// Broker says what serves Kafka's protocol. The zero value is Apache.
type Broker string

// The choices of broker. Auto takes the one that made the data folder, or else Apache where it can run.
const (
	Apache   Broker = "apache"
	Embedded Broker = "embedded"
	Auto     Broker = "auto"
)

// Set makes Broker a flag's value.
func (b *Broker) Set(name string) error {
	*b = Broker(name)
	if *b != Apache && *b != Embedded && *b != Auto {
		return errors.New("it must be auto, apache or embedded")
	}
	return nil
}

func (b *Broker) String() string { return string(*b) }

// Type is what a flag's help calls the value.
func (*Broker) Type() string { return "auto|apache|embedded" }

// chooseBroker returns why the embedded broker is to serve Kafka's folder, or "" if Apache Kafka is.
// A folder never changes hands: the other broker would show its topics as empty.
func chooseBroker(ctx context.Context, dir string, wanted Broker) (whyEmbedded string, _ error) {
	if wanted == "" {
		wanted = Apache
	}
	maker := madeBy(dir)
	switch {
	case maker != "" && wanted != Auto && wanted != maker:
		return "", fmt.Errorf(
			"the %s broker made %s, and the %s one cannot read it\nTry: --local-kafka %[1]s, or another --dir",
			maker, dir, wanted)
	case maker == Embedded:
		return "it made this data folder", nil
	case wanted == Embedded:
		return "--local-kafka asks for it", nil
	}
	missing := apacheLacks(ctx)
	switch {
	case missing == nil:
		return "", nil
	case maker == Apache:
		return "", fmt.Errorf("only Apache Kafka can read %s, and %w, or name another --dir", dir, missing)
	case wanted == Apache:
		return "", missing
	}
	reason, _, _ := strings.Cut(missing.Error(), "\n")
	return reason, nil
}

// madeBy returns the broker whose data is in Kafka's folder, if any is.
func madeBy(dir string) Broker {
	if _, err := os.Stat(filepath.Join(dir, apacheMetadata)); err == nil {
		return Apache
	} else if _, err := os.Stat(filepath.Join(dir, embeddedData)); err == nil {
		return Embedded
	}
	return ""
}

var javaVersion = regexp.MustCompile(`version "(\d+)`)

// apacheLacks returns nil if Apache Kafka can run. Java is asked for its version, since an old
// one will not do, and macOS has a java command even where it has no Java.
func apacheLacks(ctx context.Context) error {
	output, _ := exec.CommandContext(ctx, "java", "-version").CombinedOutput() // A failure prints no version.
	var major int
	if match := javaVersion.FindSubmatch(output); match != nil {
		major, _ = strconv.Atoi(string(match[1]))
	}
	if major < 17 {
		return errors.New("there is no Java 17 or later\nTry: apt install default-jre-headless or brew install openjdk")
	}
	if _, err := native.Kafka.Find(); err != nil {
		return errors.New("the jars of Apache Kafka are not installed\nTry: make kafka in opine's source folder")
	}
	return nil
}
