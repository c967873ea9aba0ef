# Native parts and tools are fetched once into CACHE. The link .native leads the compiler and
# bin/opine there. internal/native names the same versions.
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/opine
DATA ?= ../shared/data
export OPINE_NATIVE := $(CACHE)
export OPINE_DATA := $(abspath $(DATA))

PLATFORM := $(shell deploy/native/platform)
ifeq ($(PLATFORM),)
$(error opine cannot be built here)
endif
# Without these, the local servers use an embedded broker in place of Apache Kafka.
HAVE_JAVA := $(shell java -version >/dev/null 2>&1 && command -v mvn)

# An installation can hold the local servers and the CUDA provider, and each has an archive of its
# own. Both are pinned only for Linux on x86-64.
PREFIX ?= $(HOME)/.local
DIST ?= dist
EXTRAS ?= $(if $(filter linux-amd64,$(PLATFORM)),local $(if $(filter dist,$(MAKECMDGOALS)),cuda))

TOKENIZERS := $(CACHE)/tokenizers-1.27.0
RUNTIME := $(CACHE)/onnxruntime-1.31.1
RUNTIME_GPU := $(CACHE)/onnxruntime_gpu-1.31.1
CHDB := $(CACHE)/chdb-26.7.3
CHDB_OLDEST := $(CACHE)/chdb_python-4.0.1
KAFKA := $(CACHE)/kafka-4.4.0
TOKENIZERS_LICENCES := $(CACHE)/tokenizers_licences-1.27.0
CHDB_LICENCES := $(CACHE)/chdb_licences-26.7.3
PARTS := $(RUNTIME) $(TOKENIZERS_LICENCES)
PARTS_local := $(CHDB) $(CHDB_LICENCES) $(if $(HAVE_JAVA)$(wildcard $(KAFKA)),$(KAFKA))
PARTS_cuda := $(RUNTIME_GPU)
EXTRA_PARTS = $(foreach extra,$(EXTRAS),$(or $(PARTS_$(extra)),$(error EXTRAS takes local and cuda, not $(extra))))
GOLANGCI := $(CACHE)/golangci-lint-2.12.2
ACTIONLINT := $(CACHE)/actionlint-1.7.12
VENV := $(CACHE)/python-$(firstword $(shell cksum train/pyproject.toml))
PYTHON := PYTHONPATH=$(CURDIR)/train $(VENV)/bin/python
TRAIN := $(PYTHON) -m opine_train
WEB := internal/dashboard/web

# make test runs every Go package but e2e and SLOW_PACKAGES, and CORE_E2E. make test-rest runs all that those leave
# out, so a new test needs no entry here.
SLOW_PACKAGES := /(alerts|insight|local|problems|suspects)$$
CORE_E2E := ReadmesCommands|ScorePrints|BadRowsAre|MistakesGet|ScoreViewsAndRollups|BadRecordsBecome|WorkersThatStartTogether
CORE_E2E := $(CORE_E2E)|ExportsInAnyOrder|FromReviewsToWhatToFix|EveryReleaseStored|PublicSurface|ReferencePages
# The packages that share memory between goroutines are tested under the race detector. Its own
# memory grows, so the test of native memory runs without it.
RACED_PACKAGES := /(consumer|infer|sink|pipeline|upkeep|versions|ops)$$
# Most of versions and ops runs only in commands, so these end-to-end tests get a binary with the race detector.
RACED_E2E := RacingCommands|ProcessesShareAReplay|DropFreesAll|ARetryUsesTodays|EraseLeavesNothing|DoctorSays
# How many packages, or end-to-end tests, run at once. One more than the cores is best. With more, each test lasts
# longer, and its workers and pages poll all that while.
AT_ONCE ?= 3
# make lint runs vet.
GO_TEST := go test -count=1 -vet=off -timeout 80m
# The tests that also run on the oldest ClickHouse.
ON_OLDEST := View|FirstRelease|SameBlock|Checkpoint|LandsLate|Figures|ThemesCover|Planted|EmptyDatabase|Follower|Words|Undo|AFallIsTold|FromSums|NewInAVersion
SEED ?= $(shell date +%s)
FAULTS ?= 200
# The reviews of the benchmarks.
FILE ?= $(or $(wildcard $(DATA)/reviews/reviews.jsonl.gz),internal/cli/sample.jsonl)
# The commit that `make bench` compares the host's speed with: release 0.1.0. A checkout without it leaves that out.
RELEASE ?= aeb0633
RELEASED := $(if $(shell git cat-file -t $(RELEASE) 2>/dev/null),build/opine-$(RELEASE))

.PHONY: all build native servers kafka cuda demo install uninstall dist reference bench bench-sessions bench-dashboard gpu-check clean
.PHONY: test test-packages test-race test-core test-rest test-e2e test-python test-oldest test-race-e2e test-slow soak test-margins
.PHONY: lint lint-go lint-web lint-python lint-deploy tools
.PHONY: data model-large labels model model-multilingual lexicon build/labelled eval eval-multilingual reproduce

all: build servers

build: native
	@deploy/native/need opine go cc c++
	go build -o bin/opine ./cmd/opine

native: $(TOKENIZERS) $(RUNTIME)
	@ln -sfn $(CACHE) .native

servers: $(CHDB) $(if $(HAVE_JAVA),$(KAFKA))

kafka: $(KAFKA)
	@deploy/native/need Kafka java

cuda: build $(RUNTIME_GPU)

demo: all
	bin/opine demo

install: native $(PARTS) $(EXTRA_PARTS)
	@deploy/dist/install '$(DESTDIR)$(PREFIX)' $(PARTS) $(EXTRA_PARTS)

uninstall:
	@deploy/dist/install '$(DESTDIR)$(PREFIX)' --remove

dist: native $(PARTS) $(EXTRA_PARTS)
	@deploy/dist/archives '$(DIST)' '$(PARTS)' $(foreach extra,$(EXTRAS),$(extra) '$(PARTS_$(extra))')

test: test-packages test-race test-core

test-packages: all kafka
	@test -d $(DATA) || echo "Tests that need the public data are skipped: there is none in $(DATA)"
	$(GO_TEST) -p $(AT_ONCE) $$(go list ./... | grep -vE '/e2e$$|$(SLOW_PACKAGES)|$(RACED_PACKAGES)')

test-race: all kafka
	$(GO_TEST) -p $(AT_ONCE) -race -skip NativeMemory $$(go list ./... | grep -E '$(RACED_PACKAGES)')

test-core: all kafka
	$(GO_TEST) -parallel $(AT_ONCE) -run '$(CORE_E2E)' ./e2e

# Under make -j2, the others run one by one beside the first, which is the longest.
test-rest: test-e2e test-python test-oldest test-race-e2e test-slow

test-e2e: all kafka
	$(GO_TEST) -parallel $(AT_ONCE) -skip '$(CORE_E2E)|$(RACED_E2E)' ./e2e

test-race-e2e: all kafka
	TEST_RACED_BINARY=1 $(GO_TEST) -run '$(RACED_E2E)' ./e2e

test-slow: all kafka
	$(GO_TEST) -p 1 $$(go list ./... | grep -E '$(SLOW_PACKAGES)')
	$(GO_TEST) -run NativeMemory ./infer

# Migrations, writing, the views, upkeep and the dashboard's queries, on the oldest ClickHouse that
# is supported. It is served without logins, and through HTTP alone.
test-oldest: all kafka $(CHDB_OLDEST)
	TEST_OLDEST_CLICKHOUSE=1 $(GO_TEST) -p 1 -run '$(ON_OLDEST)' ./internal/store ./internal/edits ./internal/importing ./internal/insight ./sink ./aggregate

# Rewrites the list of the public surface, docs/reference/settings.md and docs/reference/metrics.md.
reference: all kafka
	go test -count=1 -v -run 'PublicSurface|ReferencePages|EveryRelease' ./e2e -rewrite

soak: all kafka
	SOAK_SEED=$(SEED) SOAK_FAULTS=$(FAULTS) SOAK_OUTAGE=600 SOAK_BATCHES=100000 \
		go test -count=1 -timeout 2h -v -run 'UnderAnyFault|OutageOfClickHouse|NativeMemory' ./e2e ./infer

# PyTorch's threads crawl when they must share their cores.
test-python: build $(VENV)/ready
	cd train && OMP_NUM_THREADS=1 $(PYTHON) -m pytest -q -rs

# Runs the tests that train, under five seeds and on two kinds of arithmetic.
test-margins: build $(VENV)/ready
	cd train && for cpu in avx2 default; do for seed in 1 2 3 4 5; do \
		echo "$$cpu, seed $$seed" && ATEN_CPU_CAPABILITY=$$cpu TRAINING_SEED=$$seed OMP_NUM_THREADS=1 \
		$(PYTHON) -m pytest -q $(patsubst %,tests/test_%.py,adapt findings reproduce shapes training) || exit; \
	done; done

lint: lint-go lint-python lint-web lint-deploy

# golangci-lint's cache holds paths, so a cache that two checkouts share reports the other's files.
lint-go: export GOLANGCI_LINT_CACHE := $(CURDIR)/build/lint-cache
lint-go: native $(GOLANGCI)/bin/golangci-lint
	GOGC=400 $(GOLANGCI)/bin/golangci-lint run

lint-python: $(VENV)/ready
	cd train && $(PYTHON) -m ruff check && $(PYTHON) -m ruff format --check && $(PYTHON) -m mypy

lint-web: $(WEB)/node_modules
	cd $(WEB) && npm run --silent lint

lint-deploy: $(ACTIONLINT)/bin/actionlint
	@deploy/native/need lint promtool shellcheck
	cd deploy/prometheus && promtool check rules alerts.yml && promtool test rules alerts_test.yml
	promtool check config deploy/compose/prometheus.yml
	deploy/grafana/check
	shellcheck --severity warning $$(grep -rl '^#!/usr/bin/env bash' .ci deploy)
	$(ACTIONLINT)/bin/actionlint .github/workflows/*

# All that make lint and make test-rest would fetch.
tools: $(VENV)/ready $(GOLANGCI)/bin/golangci-lint $(ACTIONLINT)/bin/actionlint $(WEB)/node_modules $(CHDB_OLDEST)

bench: all $(VENV)/ready $(RELEASED)
	@$(TRAIN) bench --opine bin/opine $(addprefix --release ,$(RELEASED)) --model infer/builtin $(BENCH_FLAGS) $(FILE)

build/opine-$(RELEASE):
	source=$$(mktemp -d) && trap 'rm -rf "$$source"' EXIT && git archive $(RELEASE) | tar -x -C "$$source" && \
		make -C "$$source" build CACHE=$(CACHE) && mkdir -p build && mv "$$source/bin/opine" $@

bench-sessions: native
	go test -run '^$$' -bench . -benchtime 1x ./infer

bench-dashboard: all kafka
	go test -run '^$$' -bench Figures -benchtime 1x -timeout 3h ./e2e

# Without the public data, the kit has no labels and compares no F1.
gpu-check: native $(PARTS) $(PARTS_local) $(PARTS_cuda) $(if $(wildcard $(DATA)/asote),build/labelled)
	@deploy/gpu/kit build/opine-gpu-check.tar.gz $(FILE) "$$(ls build/labelled/findings-english-dev.jsonl 2>/dev/null | xargs)" \
		$(TOKENIZERS_LICENCES) $(filter-out $(KAFKA),$(PARTS_local)) $(PARTS_cuda)

# Huge pages and a larger kernel cache make training on a CPU faster.
model model-large model-multilingual reproduce: export GLIBC_TUNABLES := glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=2000000000:glibc.malloc.trim_threshold=4000000000:glibc.malloc.top_pad=268435456
model model-large model-multilingual reproduce: export ONEDNN_PRIMITIVE_CACHE_CAPACITY := 30000

data: $(VENV)/ready
	$(TRAIN) download --data $(DATA)

# Both models learn opinions first, and then findings.
FINDINGS = $(TRAIN) findings --data $(DATA) --labels train/findings.labels.gz --written train/opine_train/data/written.jsonl.gz

model-large: $(VENV)/ready
	$(TRAIN) train --data $(DATA) --out build/large-first \
		--encoder FacebookAI/roberta-base --encoder-rate 5e-5 --frozen-layers 4 --adversarial 0 \
		--epochs 4 --memd-share 0.4 --dmaste-share 0.16 --long-opinions --fragments 500
	$(TRAIN) train --data $(DATA) --out build/large-opinions --from-bundle build/large-first \
		--encoder-rate 4e-5 --head-rate 6e-4 --warmup-steps 40 --frozen-layers 4 --adversarial 0 \
		--epochs 1 --memd-share 0.45 --dmaste-share 0.25 --fragments 400 --seed 2
	$(FINDINGS) --out build/large --name bdtf-roberta-base --from-bundle build/large-opinions \
		--encoder-rate 5e-5 --frozen-layers 4 --epochs 2

labels: build $(VENV)/ready
	$(TRAIN) label --data $(DATA) --opine bin/opine --teacher build/large-opinions --out train/reviews.labels.gz

model: $(VENV)/ready
	$(TRAIN) train --data $(DATA) --out build/first --labels train/reviews.labels.gz \
		--epochs 3 --batch-size 24 --encoder-rate 2e-4 --adversarial 0 \
		--memd-share 0.5 --dmaste-share 0.5 --loose-opinions --model-labelled-share 0.34
	$(TRAIN) train --data $(DATA) --out build/opinions \
		--from-bundle build/first --labels train/reviews.labels.gz --seed 2 \
		--epochs 5 --batch-size 24 --encoder-rate 1.3e-4 --head-rate 8e-4 \
		--memd-share 0.8 --dmaste-share 0.25 --loose-opinions --model-labelled-share 0.03
	$(FINDINGS) --out build/held-out --from-bundle build/opinions --hold-out-trades --seed 5
	$(FINDINGS) --out build/all-trades --from-bundle build/held-out --seed 6 --epochs 1 \
		--encoder-rate 1.3e-4 --head-rate 6e-4 --asote-share 1.25 --written-share 1.2
	$(FINDINGS) --out infer/builtin --name bdtf-minilm-l6 --state build/model.pt --from-bundle build/all-trades \
		--problems train/problems.labels.gz --seed 7 --epochs 1 --encoder-rate 8e-5 --head-rate 6e-4 --warmup-steps 40 \
		--labelled-share 0.24 --asote-share 0.35 --written-share 0.25 --comparatives 2400
	$(TRAIN) parity --model infer/builtin infer/testdata/parity.jsonl

LANGUAGE_LABELS := --language-labels train/languages.labels.gz --portuguese-dev train/portuguese-dev.labels.gz
LANGUAGES = $(TRAIN) languages --data $(DATA) --english infer/builtin --name bdtf-multilingual-minilm-l10 \
	--labels train/findings.labels.gz --written train/opine_train/data/written.jsonl.gz $(LANGUAGE_LABELS)

# It starts from the built-in model, whose table it takes over.
model-multilingual: $(VENV)/ready
	$(LANGUAGES) --out build/languages --problems train/problems.labels.gz --seed 8 \
		--epochs 2 --frozen-layers 3 --encoder-rate 2e-4 --head-rate 4e-4 \
		--labelled-share 0.45 --written-share 0.3 --asote-share 0.15 --languages-share 1.25
	$(LANGUAGES) --out infer/multilingual --state build/multilingual.pt --from-bundle build/languages --seed 9 \
		--epochs 1 --frozen-layers 5 --encoder-rate 1e-4 --head-rate 5e-4 --warmup-steps 20 \
		--labelled-share 0.04 --written-share 0.1 --asote-share 0.03 --languages-share 0.6
	$(TRAIN) parity --model infer/multilingual infer/testdata/parity-multilingual.jsonl

# The script names its own dependencies.
lexicon: $(VENV)/ready
	$(VENV)/bin/uv run --no-project --python $(VENV) train/lexicon.py internal/text/lexicon.txt.gz

build/labelled: $(VENV)/ready
	$(TRAIN) convert --data $(DATA) --out $@ $(LANGUAGE_LABELS)

eval: build build/labelled
	test ! -e build/labelled/findings-english-dev.jsonl || \
		bin/opine eval --model '$(MODEL)' build/labelled/findings-english-dev.jsonl
	for convention in semeval findings; do \
		echo "Convention: $$convention" && \
		bin/opine eval --model '$(MODEL)' --convention $$convention build/labelled/asote-*-test.jsonl || exit; \
	done
	for files in 'memd-*-dev-report' 'dmaste-*-test'; do \
		bin/opine eval --model '$(MODEL)' build/labelled/$$files.jsonl && echo || exit; \
	done

eval-multilingual: build build/labelled
	for files in 'languages-dev-*' portuguese-dev findings-english-dev; do \
		bin/opine eval --model multilingual build/labelled/$$files.jsonl && echo || exit; \
	done
	$(TRAIN) m-absa --data $(DATA) --opine bin/opine --model multilingual

reproduce: $(VENV)/ready
	$(TRAIN) reproduce --data $(DATA) --results train/papers.json --document docs/background/model.md

clean:
	rm -rf bin build dist .native $(WEB)/node_modules

$(TOKENIZERS) $(RUNTIME) $(RUNTIME_GPU) $(CHDB) $(CHDB_OLDEST) $(KAFKA) $(TOKENIZERS_LICENCES) $(CHDB_LICENCES):
	@deploy/native/fetch $@

$(CHDB_LICENCES): | $(CHDB)

# Compiling these takes minutes, so a ready build comes first.
$(GOLANGCI)/bin/golangci-lint:
	micromamba create --quiet --yes --prefix $(GOLANGCI) --channel conda-forge golangci-lint=2.12.2 2>/dev/null || \
		GOBIN=$(GOLANGCI)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2

$(ACTIONLINT)/bin/actionlint:
	micromamba create --quiet --yes --prefix $(ACTIONLINT) --channel conda-forge actionlint=1.7.12 2>/dev/null || \
		GOBIN=$(ACTIONLINT)/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12

$(WEB)/node_modules: $(WEB)/package-lock.json
	cd $(WEB) && npm ci --silent --ignore-scripts
	@touch $@

$(VENV)/ready:
	@deploy/native/need train python3 pip
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet uv
	$(VENV)/bin/uv pip install --quiet --python $(VENV) -r train/pyproject.toml --extra dev --extra peers
	@touch $@
