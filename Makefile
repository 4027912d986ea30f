# run and test need only Go. The other targets install what they need in .tools.

export GOFLAGS ?= -trimpath

.PHONY: run test

run: ## Serve the demo on 127.0.0.1:8080
	go run ./cmd/petlore serve --dev --demo

test: ## Run the Go tests
	go test ./...

.PHONY: lint-client test-client

client/node_modules/.package-lock.json: client/package-lock.json
	cd client && npm ci --ignore-scripts --no-audit --no-fund

lint-client: client/node_modules/.package-lock.json ## Type-check and lint the mini program client and its example
	cd client && npm run --silent lint

test-client: client/node_modules/.package-lock.json ## Test them against a running petlore serve
	go build -o .tools/petlore-for-client ./cmd/petlore
	cd client && PETLORE_BIN="$(CURDIR)/.tools/petlore-for-client" npm test --silent
