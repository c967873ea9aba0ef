package e2e

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"opine/infer"
	"opine/internal/testenv"
)

// manifest is what the tests read of any kind of object.
type manifest struct {
	Kind     string
	Metadata struct{ Name string }
	Data     map[string]string
	Spec     struct {
		Replicas *int
		Template struct{ Spec podSpec }
		Target   struct{ Name string } `yaml:"scaleTargetRef"`
		Triggers []struct{ Metadata struct{ Query string } }
	}
}

type podSpec struct {
	Grace      int `yaml:"terminationGracePeriodSeconds"`
	Containers []struct {
		Image string
		Args  []string
		Env   []struct{ Name, Value string }
		Ports []struct {
			Name   string
			Number int `yaml:"containerPort"`
		}
		Resources struct{ Limits map[string]string }
		Mounts    []struct {
			Name string
			Path string `yaml:"mountPath"`
		} `yaml:"volumeMounts"`
		Startup   podProbe `yaml:"startupProbe"`
		Liveness  podProbe `yaml:"livenessProbe"`
		Readiness podProbe `yaml:"readinessProbe"`
	}
	Volumes []struct {
		Name      string
		ConfigMap *struct{ Name string } `yaml:"configMap"`
		Secret    map[string]any
		Claim     map[string]any `yaml:"persistentVolumeClaim"`
	}
}

type podProbe struct {
	Get struct{ Path, Port string } `yaml:"httpGet"`
}

// manifests are by kind and name, as in "Job/opine-replay".
type manifests map[string]manifest

// kustomize renders both folders. withOptions turns on the components that are commented out.
func kustomize(t *testing.T, withOptions bool) manifests {
	if _, err := exec.LookPath("kubectl"); err != nil {
		t.Skip("skipped, because kubectl is not installed")
	}
	dir, all := t.TempDir(), manifests{}
	testenv.Check(t, os.CopyFS(dir, os.DirFS(filepath.Join(testenv.Root(), "deploy", "kubernetes"))))
	for _, folder := range []string{dir, filepath.Join(dir, "replay")} {
		if file := filepath.Join(folder, "kustomization.yaml"); withOptions {
			testenv.Check(t, os.WriteFile(file, []byte(strings.ReplaceAll(readText(t, file), "# - ", "- ")), 0o600))
		}
		// With no cluster to ask, kubectl contacts none.
		for decoder := yaml.NewDecoder(strings.NewReader(tool(t, folder, []string{"KUBECONFIG=" + os.DevNull},
			"kubectl", "kustomize", "."))); ; {
			var m manifest
			err := decoder.Decode(&m)
			if errors.Is(err, io.EOF) {
				break
			}
			testenv.Check(t, err)
			all[m.Kind+"/"+m.Metadata.Name] = m
		}
	}
	return all
}

// container fills a pod's volumes as the manual tells the user to.
func (all manifests) container(t *testing.T, name string) container {
	pod := all[name].Spec.Template.Spec
	spec := pod.Containers[0]
	c := container{args: spec.Args, files: map[string]string{}, grace: time.Duration(pod.Grace) * time.Second}
	if limits := spec.Resources.Limits; !exactImage.MatchString(spec.Image) || limits["cpu"] == "" ||
		limits["memory"] == "" {
		t.Errorf("%s has the image %s and the limits %v", name, spec.Image, limits)
	}
	for _, variable := range spec.Env {
		c.variables = append(c.variables, variable.Name+"="+variable.Value)
	}
	for _, port := range spec.Ports {
		c.port = port.Number
		for _, probe := range []podProbe{spec.Startup, spec.Liveness, spec.Readiness} {
			if probe.Get.Port == port.Name {
				c.probes = append(c.probes, probe.Get.Path)
			} else if probe.Get.Path != "" {
				t.Errorf("%s has no port for %v", name, probe)
			}
		}
	}
	volumes := map[string]map[string]string{}
	for _, volume := range pod.Volumes {
		files := map[string]string{}
		switch {
		case volume.ConfigMap != nil:
			files = all["ConfigMap/"+volume.ConfigMap.Name].Data
		case volume.Secret != nil:
			for _, key := range regexp.MustCompile(`--from-file=([\w-]+)`).
				FindAllStringSubmatch(repositoryFile(t, "docs/how-to/deploy.md"), -1) {
				files[key[1]] = localPassword(t)
			}
		case volume.Claim != nil:
			bundle, err := infer.Builtin()
			testenv.Check(t, err)
			contents, err := bundle.Files()
			testenv.Check(t, err)
			for file, content := range contents {
				files["next/"+file] = string(content)
			}
		}
		volumes[volume.Name] = files
	}
	for _, mount := range spec.Mounts {
		for file, content := range volumes[mount.Name] {
			c.files[path.Join(mount.Path, file)] = content
		}
	}
	return c
}

func TestThePodsCommandsRunAndPassTheirProbes(t *testing.T) {
	t.Parallel()
	all, s := kustomize(t, false), newSetup(t)
	worker := all.container(t, "Deployment/opine-workers")
	worker.expectWorking(t, s)
	if !slices.Contains(worker.probes, "/readyz") {
		t.Errorf("a worker's probes are %v", worker.probes)
	}
	all.container(t, "Deployment/opine-dashboard").expectServing(t, s)
	job := all.container(t, "Job/opine-replay")
	replay, _ := job.launch(t, s, job.args...)
	replay.exits(t, 0).says(t, "Version v2-", "is now active")
}

func TestTheOptionsGiveGPUsAndScaleOnAMetricThatWorkersHave(t *testing.T) {
	t.Parallel()
	all := kustomize(t, true)
	for name, gpus := range map[string]string{
		"Deployment/opine-workers": "1", "Job/opine-replay": "1", "Deployment/opine-dashboard": "",
	} {
		got := all[name].Spec.Template.Spec.Containers[0]
		if got.Resources.Limits["nvidia.com/gpu"] != gpus ||
			strings.Contains(got.Image, "/opine-cuda:") != (gpus != "") {
			t.Errorf("%s has the image %s and the limits %v", name, got.Image, got.Resources.Limits)
		}
	}
	scaling := all["ScaledObject/opine-workers"].Spec
	name := "Deployment/" + scaling.Target.Name
	if all[name].Spec.Replicas != nil {
		t.Error("every apply would undo the scaling")
	}
	c, s := all.container(t, name), newSetup(t)
	s.produce(t, `{"text": ""}`)
	worker, address := c.launch(t, s, c.args...)
	worker.awaitSaying(t, `"started"`)
	metric := regexp.MustCompile(`opine_\w+`).FindString(scaling.Triggers[0].Metadata.Query)
	testenv.Eventually(t, "the worker has the metric "+metric, func() bool {
		_, has := address.metrics(t)[metric+`{partition="0",topic="`+s.topic.Topic()+`"}`]
		return has
	})
	worker.signal(t, os.Interrupt).exits(t, 0)
}
