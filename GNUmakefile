NAME     := terraform-provider-hover
VERSION  ?= 0.5.0
PLATFORM  = $(shell go env GOHOSTOS)_$(shell go env GOHOSTARCH)
PLUGINS  ?= $(HOME)/.terraform.d/plugins
BINDIR   ?= $(or $(shell go env GOBIN),$(shell go env GOPATH)/bin)

# Gives a command the CLI to use: TF_ACC_TERRAFORM_PATH, one on PATH, or one installed into .tools.
WITH_CLI := cli="$$(sh scripts/tool.sh cli)" && TF_ACC_TERRAFORM_PATH="$$cli"
GO_TOOL  := go tool -modfile=tools/go.mod

.PHONY: build install demo test test-short testacc sweep check-testacc bench fuzz lint lint-workflows vulncheck docs check-docs check-release

build:
	go build -trimpath -ldflags '-X main.version=$(VERSION)' -o bin/$(NAME) .

# The old files go first, since a running plugin cannot be overwritten.
install: TARGET = $(PLUGINS)/terraform.local/community/hover/$(VERSION)/$(PLATFORM)
install: build
	mkdir -p '$(TARGET)' '$(BINDIR)'
	rm -f '$(TARGET)/$(NAME)_v$(VERSION)' '$(BINDIR)/$(NAME)'
	cp bin/$(NAME) '$(TARGET)/$(NAME)_v$(VERSION)'
	cp bin/$(NAME) '$(BINDIR)/$(NAME)'
	@echo 'Installed terraform.local/community/hover $(VERSION), and the command $(BINDIR)/$(NAME).'
	@command -v $(NAME) >/dev/null || echo 'To run the command by name, add $(BINDIR) to your PATH.'

demo:
	@$(WITH_CLI) go run ./internal/demo

PACKAGES ?= ./...
test:
	$(WITH_CLI) go test -timeout 30m $(PACKAGES) $(TESTFLAGS)

# All that needs no CLI.
test-short:
	go test -short $(PACKAGES) $(TESTFLAGS)

# These two write to the account that the environment names. Both start with the sweep, in one process, so as to sign in once.
testacc:
	$(WITH_CLI) go test ./internal/acceptance -count=1 -timeout 2h -v -run '^TestAcc' -live $(TESTFLAGS)

sweep:
	$(WITH_CLI) go test ./internal/acceptance -count=1 -v -run '^$$' -live

check-testacc:
	$(WITH_CLI) sh scripts/check-testacc.sh

# On Terraform 1.15 and OpenTofu, unless TF_ACC_TERRAFORM_PATH chooses one CLI.
bench:
ifdef TF_ACC_TERRAFORM_PATH
	@go run ./internal/bench $(BENCHFLAGS)
else
	@terraform="$$(sh scripts/tool.sh terraform)" && tofu="$$(sh scripts/tool.sh tofu)" && \
	go run ./internal/bench $(BENCHFLAGS) "$$terraform" "$$tofu"
endif

FUZZTIME  ?= 1m
FUZZSEEDS ?= 200
fuzz:
	$(WITH_CLI) sh scripts/fuzz.sh $(FUZZTIME) $(FUZZSEEDS)

lint:
	go build ./...
	go vet ./...
	$(GO_TOOL) golangci-lint run

# actionlint does not know concurrency's queue yet.
lint-workflows:
	shellcheck="$$(sh scripts/tool.sh shellcheck)" && \
	go tool -modfile=tools/actionlint/go.mod actionlint -shellcheck "$$shellcheck" -ignore 'unexpected key "queue" for "concurrency" section' \
		.github/workflows/*.yml examples/guides/ci/*.yml && \
	cd examples/guides && "$$shellcheck" -x ci/*.sh

# It fetches Go's database of vulnerabilities, so .ci/run leaves it out.
vulncheck:
	go run golang.org/x/vuln/cmd/govulncheck@v1.11.0 ./...

# Older CLIs leave out the pages of list resources and identities.
DOCS ?= docs
docs:
	terraform="$$(sh scripts/tool.sh terraform)" && \
	export PATH="$$(dirname "$$terraform"):$$PATH" CHECKPOINT_DISABLE=1 TF_CLI_CONFIG_FILE=/dev/null && \
	terraform fmt -check -diff -recursive examples && \
	$(GO_TOOL) tfplugindocs generate --provider-name hover --rendered-provider-name Hover --rendered-website-dir $(DOCS)
	go run ./internal/cli/reference >$(DOCS)/guides/commands.md
	sh scripts/registry-links.sh $(DOCS)

check-docs:
	rm -rf bin/docs && mkdir -p bin && cp -R docs bin/docs
	$(MAKE) docs DOCS=bin/docs
	diff -r docs bin/docs || { echo 'The docs are stale. Run: make docs'; exit 1; }

check-release:
	sh scripts/check-release.sh
