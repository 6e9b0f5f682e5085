export CGO_ENABLED := 0

LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
GORELEASER := github.com/goreleaser/goreleaser/v2@v2.17.0
# NVRTC and CUDA's headers, for the tests. .ci/install puts them here where there is no toolkit.
TOOLKIT = $(firstword $(CUDA_PATH) $(wildcard /usr/local/cuda $(CURDIR)/build/cuda/targets/*))

.PHONY: run vkperf test lint spirv-is-current dist peers

# ARGS go to vkperf run, as in: make run ARGS='--quick vp9-mc'
run: vkperf
	@.ci/install run
	./vkperf run $(ARGS)

vkperf:
	go build -o vkperf ./cmd/vkperf

test:
	@.ci/install test
	@$(MAKE) --no-print-directory go-test

# The longest packages start first, so that no core is idle at the end. Vetting is left to lint.
.PHONY: go-test
go-test:
	CUDA_PATH=$(TOOLKIT) RAPID_SEED=$(or $(RAPID_SEED),1) go test -vet=off -timeout 20m ./cmd/vkperf ./collect ./report/page ./gpu/drivers ./...

lint:
	go vet ./...
	GOOS=windows go vet ./...
	GOOS=darwin GOARCH=arm64 go vet ./...
	go run $(LINT) run

spirv-is-current:
	go generate ./shaders
	git diff --exit-code --stat -- shaders/spirv

# A commit that has no tag gives a snapshot.
dist:
	go run $(GORELEASER) release --clean --skip=publish $(if $(shell git tag --points-at HEAD),,--snapshot)

# Needs an NVIDIA GPU: see docs/performance.md.
peers: vkperf
	collect/peers/compare ./vkperf build/peers
