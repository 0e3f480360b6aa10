# `make test` installs what it needs and runs every check. Each check is also a target of its own.
# A check whose tool is missing says that it was skipped; with CI=true it fails.

GOLANGCI_VERSION := v2.15.0
GOLANGCI := .cache/bin/golangci-lint-$(GOLANGCI_VERSION)
NPM_BIN := node_modules/.bin
# Marks a finished install. As a go.mod, it also keeps ./... out of any Go files that npm packages ship.
NPM_PACKAGES := node_modules/go.mod
# The skatepark is a relay game: each peer simulates only itself, so its bits need not agree.
SIMULATION = ./sim/... ./internal/spatial/... ./room/... ./behavior/... $(filter-out %/skatepark,$(shell go list -f '{{if .GoFiles}}{{.ImportPath}}{{end}}' ./examples/...))
FUZZTIME ?= 10s
SOAKTIME ?= 30m
SOAKPLAYERS ?= 1000
PLATFORMS ?= $(foreach os,linux darwin windows,$(os)/amd64 $(os)/arm64)

CHECKS := gofmt vet golangci biome tsc interface redis test-go test-race test-sdk fused test-arm64 test-amd64v3 cross test-jsc test-firefox test-e2e

.PHONY: record-interface record-interface-anew test lint format dist bench soak feel fuzz $(CHECKS)
.NOTPARALLEL:

test: $(CHECKS)

lint: gofmt vet golangci biome tsc

gofmt:
	scripts/gofmt.sh

vet:
	go vet ./...

golangci: $(GOLANGCI)
	$(GOLANGCI) run ./...

biome: $(NPM_PACKAGES)
	$(NPM_BIN)/biome ci --error-on-warnings

tsc: $(NPM_PACKAGES)
	$(NPM_BIN)/tsc

# docs/compatibility.md says when to run the other two.
interface: $(NPM_PACKAGES)
	go run ./scripts/interface

record-interface: $(NPM_PACKAGES)
	go run ./scripts/interface -record

record-interface-anew: $(NPM_PACKAGES)
	go run ./scripts/interface -anew

# The tests of many nodes start it themselves, and are skipped without it.
redis:
	scripts/with.sh redis redis-server --version

test-go: $(NPM_PACKAGES)
	go test ./...

# The tests of feel run on one goroutine, in virtual time, so the race detector could only slow them.
test-race: $(NPM_PACKAGES)
	scripts/with.sh cc go test -race -skip 'Feels?Local' ./...

test-sdk: $(NPM_PACKAGES)
	$(NPM_BIN)/vitest run --project sdk --maxWorkers=100%

fused:
	go run ./scripts/fused $(SIMULATION)

test-arm64:
	scripts/with.sh qemu env GOOS=linux GOARCH=arm64 go test -exec qemu-aarch64-static ./conformance/...

test-amd64v3:
	scripts/with.sh amd64v3 env GOAMD64=v3 go test ./conformance/...

cross:
	GOOS=darwin GOARCH=arm64 go build ./...
	GOOS=windows GOARCH=amd64 go build ./...
	GOOS=js GOARCH=wasm go build ./client

test-e2e: $(NPM_PACKAGES)
	scripts/with.sh chromium $(NPM_BIN)/vitest run --project e2e --testNamePattern '^(?!JavaScriptCore|Firefox)'

# Some of these also have a page in Chromium.
test-firefox: $(NPM_PACKAGES)
	scripts/with.sh chromium scripts/with.sh firefox $(NPM_BIN)/vitest run --project e2e --testNamePattern '^Firefox'

test-jsc: $(NPM_PACKAGES)
	scripts/with.sh jsc $(NPM_BIN)/vitest run --project e2e engines --testNamePattern '^JavaScriptCore'

format: $(NPM_PACKAGES)
	scripts/gofmt.sh -w
	$(NPM_BIN)/biome check --write

dist:
	go run ./scripts/dist $(PLATFORMS)

bench:
	go run ./bench $(BENCHFLAGS)

soak:
	go run ./bench/soak -duration $(SOAKTIME) -players $(SOAKPLAYERS)

# Prints the figures of feel. Here the SDK plays every game for five minutes, as Go always does.
feel: $(NPM_PACKAGES)
	go test -v -run 'Feels?Local' ./roomtest ./examples/moba
	SAMETICK_FEEL_SECONDS=300 $(NPM_BIN)/vitest run --project sdk --maxWorkers=100% feel

fuzz:
	scripts/fuzz.sh $(FUZZTIME)

$(NPM_PACKAGES): package-lock.json
	npm ci --ignore-scripts
	echo 'module node_modules' > $@

$(GOLANGCI):
	GOBIN=$(CURDIR)/.cache/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
	mv .cache/bin/golangci-lint $@
