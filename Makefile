# run and test need only Go. The other targets install what they need in .tools.

export GOFLAGS ?= -trimpath

.PHONY: run test help

run: ## Serve the demo on 127.0.0.1:8080
	go run ./cmd/petlore serve --dev --demo

test: ## Run the Go tests
	go test -short ./...

help: ## List these targets
	@awk -F':.*## ' '/^[a-z-]+:.*## / {printf "%-14s %s\n", $$1, $$2}' Makefile

# Linters and the slower suites. See docs/testing.md.

.PHONY: lint lint-go lint-scripts test-full test-race test-faults test-openapi fuzz vuln

GOLANGCI_VERSION := v2.15.0
GOLANGCI := $(CURDIR)/.tools/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
PYTOOLS  := $(CURDIR)/.tools/python/bin
FUZZTIME ?= 2m

$(GOLANGCI):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

$(PYTOOLS)/installed: .ci/requirements.txt
	python3 -m venv $(@D)/..
	$(@D)/pip install --quiet --disable-pip-version-check -r $<
	touch $@

lint: lint-go lint-scripts lint-client lint-web ## Run every linter and type checker

lint-go: $(GOLANGCI)
	$(GOLANGCI) run ./...

lint-scripts: $(PYTOOLS)/installed
	$(PYTOOLS)/ruff check --no-cache cmd functions
	$(PYTOOLS)/mypy --cache-dir .tools/mypy --disallow-untyped-defs --ignore-missing-imports cmd/bench/*.py

test-full: ## Run the Go tests, with every API test on both stores
	go test ./...

test-race: ## Run every package's quick tests under the race detector
	go test -race -short -timeout 30m ./...

test-faults: ## Kill the server 100 times, and fail each store call of each job
	go test -count=1 -v ./cmd/petlore -run Kill -kills 100
	go test -count=1 ./shared/app -run EveryJobSurvives -stride 1

test-openapi: $(PYTOOLS)/installed ## Look for a 5xx with schemathesis
	go build -o .tools/petlore ./cmd/petlore
	.ci/openapi.sh $(CURDIR)/.tools/petlore $(PYTOOLS)/schemathesis

# By default Go spends up to a minute shrinking each new input, which can be the whole run.
fuzz: ## Run each fuzz target for FUZZTIME
	grep -r --include='*_test.go' -o '^func Fuzz\w*' shared | while IFS=': ' read -r file _ name; do \
		go test ./$$(dirname $$file) -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 10x || exit; done

vuln: ## Check the dependencies against Go's vulnerability database
	go run golang.org/x/vuln/cmd/govulncheck@v1.10.0 ./...

# What was released keeps working. After a release, run
# go test ./shared/app -run NothingReleased -release

.PHONY: test-compat

test-compat: ## Fail if a released route, field, setting or template parameter is gone
	go test ./shared/app -run NothingReleased

# The mini program's client.

.PHONY: lint-client test-client

client/node_modules/.package-lock.json: client/package-lock.json
	cd client && npm ci --ignore-scripts --no-audit --no-fund

lint-client: client/node_modules/.package-lock.json ## Type-check and lint the mini program client and its example
	cd client && npm run --silent lint

test-client: client/node_modules/.package-lock.json ## Test them against a running petlore serve
	go build -o .tools/petlore-for-client ./cmd/petlore
	cd client && PETLORE_BIN="$(CURDIR)/.tools/petlore-for-client" npm test --silent

# The model's recorded replies, which make test replays. See shared/eval/testdata/README.md.

.PHONY: replies

replies: ## Renew the stale ones with the model that is set, or write their requests to .tools/requests
	go build -o .tools/petlore-for-replies ./cmd/petlore && mkdir -p .tools/requests
	@for replies in shared/eval/testdata/*-replies.jsonl; do \
		set=$${replies%-replies.jsonl}; name=$${set##*/}; echo "$$name"; \
		.tools/petlore-for-replies eval $${name%%-*} $$set.json* --replies $$replies --record \
			$(if $(LLM_BASE_URL),,--requests .tools/requests/$$name.jsonl) || exit; \
	done

# AWS: building, and AWS's own tools. See docs/deploy.md.

FUNCTIONS := $(patsubst functions/%/main.go,%,$(wildcard functions/*/main.go))

# The template decides, so that what is built and what is deployed cannot differ.
LAMBDA_ARCH ?= $(shell sed -n 's/^ *Architectures: \[\([a-z0-9_]*\)\].*/\1/p' template.yaml)
GO_RELEASE   = CGO_ENABLED=0 go build -tags lambda.norpc -trimpath -buildvcs=false -ldflags='-s -w'
GO_LAMBDA    = GOOS=linux GOARCH=$(subst x86_64,amd64,$(LAMBDA_ARCH)) $(GO_RELEASE)

.PHONY: dist test-aws

# sam build asks for build-AskVet, which is functions/askVet.
build-%:
	$(GO_LAMBDA) -o "$(ARTIFACTS_DIR)/bootstrap" ./functions/$(shell printf '%s\n' $(FUNCTIONS) | grep -ix $*)

dist: ## Build the petlore binary and a zip for each Lambda, in dist/
	rm -rf dist
	$(GO_RELEASE) -buildvcs=auto -o dist/petlore ./cmd/petlore
	$(GO_LAMBDA) -o dist/ $(FUNCTIONS:%=./functions/%)
	cd dist && for f in $(FUNCTIONS); do mv $$f bootstrap && zip -qm $$f.zip bootstrap || exit; done

SAM_VERSION  := 1.170.0
MOTO_VERSION := 5.2.7
RIE_VERSION  := v0.0.0-20261030222936-bef5c4ba774d

SAM  := $(CURDIR)/.tools/sam-$(SAM_VERSION)/bin/sam
MOTO := $(CURDIR)/.tools/moto-$(MOTO_VERSION)/bin/moto_server
RIE  := $(CURDIR)/.tools/rie-$(RIE_VERSION)/aws-lambda-rie

$(SAM):
	python3 -m venv $(@D)/..
	$(@D)/pip install --quiet --disable-pip-version-check aws-sam-cli==$(SAM_VERSION)

$(MOTO):
	python3 -m venv $(@D)/..
	$(@D)/pip install --quiet --disable-pip-version-check 'moto[cloudformation,dynamodb,ssm]==$(MOTO_VERSION)' flask flask-cors

$(RIE):
	GOBIN=$(@D) go install github.com/aws/aws-lambda-runtime-interface-emulator/cmd/aws-lambda-rie@$(RIE_VERSION)

# It builds for this machine, and apart from .aws-sam, which is what gets deployed.
test-aws: export SAM_CLI_TELEMETRY = 0
test-aws: export AWS_EC2_METADATA_DISABLED = true
test-aws: export AWS_ENDPOINT_URL = http://127.0.0.1:0
test-aws: export AWS_ACCESS_KEY_ID = test
test-aws: export AWS_SECRET_ACCESS_KEY = test
test-aws: export AWS_DEFAULT_REGION = cn-northwest-1
test-aws: $(SAM) $(MOTO) $(RIE) ## Run the template and the built functions on stand-ins for AWS (Linux)
	$(SAM) validate --lint --region us-east-1
	$(SAM) validate --lint
	LAMBDA_ARCH=$$(go env GOHOSTARCH) $(SAM) build --build-dir .tools/build
	$(GO_RELEASE) -o .tools/build/petlore ./cmd/petlore
	SAM=$(SAM) MOTO=$(MOTO) RIE=$(RIE) SAM_BUILD=$(CURDIR)/.tools/build go test -tags aws -count=1 -timeout 20m ./functions

# The owner's page.

.PHONY: lint-web test-web

shared/web/node_modules/.package-lock.json: shared/web/package-lock.json
	cd shared/web && npm ci --ignore-scripts

lint-web: shared/web/node_modules/.package-lock.json ## Lint and type-check the owner's page
	cd shared/web && npm run --silent lint

test-web: shared/web/node_modules/.package-lock.json ## Test it in the Chromium on PATH, or in $CHROMIUM
	cd shared/web && npm test --silent

# The benchmark. See docs/performance.md.

.PHONY: bench

BENCH_ENVS := $(foreach env,embedder mem0 mem0-bm25,.tools/bench/$(env)/installed)

$(BENCH_ENVS): .tools/bench/%/installed: cmd/bench/%-requirements.txt
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -r $<
	touch $@

bench: $(BENCH_ENVS) shared/web/node_modules/.package-lock.json ## Measure speed, memory and cost beside mem0 (Linux). SECTIONS="recall bill" runs a part
	@$(GO_RELEASE) -o .tools/bench/ ./functions/askVet ./cmd/petlore ./cmd/bench/bare ./cmd/bench
	@.tools/bench/bench $(SECTIONS)
