package e2e

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"opine/internal/store"
	"opine/internal/testenv"
)

type composeService struct {
	Image       string
	Build       struct{ Target string }
	Command     []string
	Environment map[string]string
	Grace       string `json:"stop_grace_period"`
	Networks    struct{ Default struct{ Aliases []string } }
	Volumes     []struct{ Type, Source string }
	Ports       []struct {
		HostIP string `json:"host_ip"`
		Target int
	}
}

func composeServices(t *testing.T) map[string]composeService {
	compose := []string{"docker", "compose"}
	if exec.Command("docker", "compose", "version").Run() != nil {
		if _, err := exec.LookPath("docker-compose"); err != nil {
			t.Skip("skipped, because Docker Compose is not installed")
		}
		compose = []string{"docker-compose"}
	}
	var passwords []string
	for _, name := range regexp.MustCompile(`[A-Z]+_PASSWORD`).FindAllString(repositoryFile(t, "docs/how-to/deploy.md"), -1) {
		passwords = append(passwords, name+"="+localPassword(t))
	}
	var project struct{ Services map[string]composeService }
	rendered := tool(t, filepath.Join(testenv.Root(), "deploy"), passwords,
		append(compose, "--profile", "gpu", "config", "--format", "json")...)
	testenv.Check(t, json.Unmarshal([]byte(rendered), &project))
	return project.Services
}

func (s composeService) container(port int) container {
	c := container{args: s.Command, port: port}
	c.grace, _ = time.ParseDuration(s.Grace) // Without one, it is too short.
	for name, value := range s.Environment {
		c.variables = append(c.variables, name+"="+value)
	}
	return c
}

func TestComposesServicesFitTogetherAndItsCommandsRun(t *testing.T) {
	t.Parallel()
	services, stages := composeServices(t), dockerStages(t)
	for name, service := range services {
		if !exactImage.MatchString(service.Image) && stages[service.Build.Target] == nil {
			t.Errorf("%s has neither a pinned image nor a stage of the Dockerfile", name)
		}
		for _, port := range service.Ports {
			if port.HostIP != "127.0.0.1" {
				t.Errorf("%s opens port %d to other machines", name, port.Target)
			}
		}
		for _, volume := range service.Volumes {
			if _, err := os.Stat(volume.Source); volume.Type == "bind" && err != nil {
				t.Error(err)
			}
		}
	}
	for _, variable := range regexp.MustCompile(`\$(\w+)`).
		FindAllStringSubmatch(repositoryFile(t, "deploy/grafana/provisioning/datasources/opine.yml"), -1) {
		if services["grafana"].Environment[variable[1]] == "" {
			t.Errorf("Grafana lacks %s", variable[1])
		}
	}

	const metricsPort = 9464
	s := newSetup(t)
	for _, name := range []string{"pipeline", "pipeline-gpu"} {
		service := services[name]
		if !slices.Contains(strings.Split(services["kafka"].Environment["KAFKA_ADVERTISED_LISTENERS"], ","),
			"INTERNAL://"+service.Environment["OPINE_BROKERS"]) {
			t.Errorf("Kafka does not advertise the address that %s uses", name)
		}
		target := fmt.Sprintf("{names: %v, type: A, port: %d}", service.Networks.Default.Aliases, metricsPort)
		if !strings.Contains(repositoryFile(t, "deploy/compose/prometheus.yml"), target) {
			t.Errorf("Prometheus does not scrape %s", target)
		}
		worker := service.container(metricsPort)
		worker.probes = []string{"/metrics"}
		worker.expectWorking(t, s)
	}
	services["dashboard"].container(services["dashboard"].Ports[0].Target).expectServing(t, s)
}

func TestGrafanasUserCanReadTheViewsAndChangeNothing(t *testing.T) {
	const password = "panels"
	t.Setenv("GRAFANA_PASSWORD", password)
	d := newDatabase(t, map[string]string{"users.d/grafana.xml": repositoryFile(t, "deploy/compose/grafana-user.xml")})
	start(t, "migrate", "--clickhouse", d.DSN).exits(t, 0)
	db, err := store.Open(store.Config{
		DSN: fmt.Sprintf("clickhouse://%s@%s/opine", url.UserPassword("grafana", password), d.address()),
	})
	testenv.Check(t, err)
	defer db.Close()
	for _, query := range grafanaQueries(t) {
		testenv.Lines(t, db, strings.ReplaceAll(query, "$__dateFilter(day)", "1"))
	}
	if err := db.Exec(t.Context(), "TRUNCATE TABLE checkpoints"); err == nil ||
		!strings.Contains(err.Error(), "Not enough privileges") {
		t.Errorf("emptying a table: %v", err)
	}
}
