# run and test need only Go. The other targets install what they need in .tools.

export GOFLAGS ?= -trimpath

.PHONY: run test

run: ## Serve the demo on 127.0.0.1:8080
	go run ./cmd/petlore serve --dev --demo

test: ## Run the Go tests
	go test ./...
