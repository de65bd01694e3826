# Each target is a script in scripts/. Works with the GNU make 3.81 of macOS.
SHELL := bash
.PHONY: help up down status logs doctor upgrade upgrade-searxng backup restore smoke faults build run test lint tidy bench docs dist

help:
	@awk -F ':.*## ' '/^## / { print "\n" substr($$0, 4) } NF == 2 && /^[a-z]/ { printf "  make %-16s %s\n", $$1, $$2 }' Makefile

## With Docker
up: ## start the stack, or apply changed settings
	@bash scripts/up.sh
down: ## stop the stack; tokens and archives stay
	@bash scripts/compose.sh down --remove-orphans
status: ## list the containers and their health
	@bash scripts/compose.sh ps --all
logs: ## show the logs, and follow them on a terminal (SERVICE=gateway for one)
	@bash scripts/compose.sh logs --tail 200 $$([ -t 1 ] && echo --follow) $(SERVICE)
doctor: ## try each part and print the fix for each failure
	@bash scripts/porthole doctor
upgrade: ## move to the newest release; go back if it is not healthy
	@bash scripts/upgrade.sh
upgrade-searxng: ## move SearXNG alone to its newest image
	@bash scripts/upgrade-searxng.sh
backup: ## save settings, tokens and archives (FILE=name.tar.gz)
	@bash scripts/backup.sh save "$$FILE"
restore: ## put a backup into a new installation (FILE=name.tar.gz)
	@bash scripts/backup.sh restore "$$FILE"
smoke: ## check a throw-away copy of the stack on offline fixtures
	@bash scripts/trial.sh smoke
faults: ## crash, stop and freeze each container of such a copy under load
	@bash scripts/trial.sh faults

## With Go
build: ## build bin/porthole (STATIC=1 for a Linux without glibc)
	@bash scripts/build.sh
run: build ## run the gateway alone
	@exec bin/porthole serve $(if $(wildcard .env),--env-file .env)
test: ## run the tests, and say which need a service that is missing
	@bash scripts/test.sh
lint: ## run go vet, golangci-lint, ShellCheck, actionlint, ruff and mypy, and check both go.mod files
	@bash scripts/lint.sh
tidy: ## tidy the gateway's go.mod, and that of its tools, which follows it
	go mod tidy -C gateway && go mod tidy -C gateway/tools
bench: build ## time Porthole beside its peers (PAGES=folder)
	@bash scripts/bench.sh $${PAGES:+"$$PAGES"}
docs: ## refresh the generated manual pages and snapshots
	cd gateway && UPDATE=1 go test ./...
dist: ## build a release in dist/ (SOURCE=where its archive will be)
	@bash scripts/dist.sh
