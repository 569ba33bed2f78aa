PYTHON ?= python3
FILE ?= examples/archaeology.txt
LOAD ?= --sweep 4
BIN := .venv/bin
STUBS := shared/qagplus/v1
PROTOC = PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python -m grpc_tools.protoc -I protos protos/qagplus/v1/*.proto
stubs_into = $(PROTOC) --python_out=$(1) --grpc_python_out=$(1) --mypy_out=quiet:$(1) --mypy_grpc_out=quiet:$(1)

.PHONY: run test lint protos loadtest bench

run: .venv/installed
	@$(BIN)/qagplus generate "$(FILE)"

loadtest: .venv/installed-plots
	@mkdir -p build
	@$(BIN)/qagplus loadtest -o build/loadtest.json -o build/loadtest.html $(LOAD)

bench: .venv/installed-bench
	@$(BIN)/python -m qagplus_bench $(BENCH)

test: .venv/installed-dev
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/buf lint protos
	$(BIN)/buf format --diff --exit-code protos
	@rm -rf build/stubs && mkdir -p build/stubs && $(call stubs_into,build/stubs)
	@diff -r -x __pycache__ -x __init__.py build/stubs/qagplus/v1 $(STUBS) || { echo "Stale stubs: run make protos"; exit 1; }

protos: .venv/installed-dev
	rm -f $(STUBS)/*_pb2*
	$(call stubs_into,shared)

.PHONY: images test-cluster

ENGINE ?= $(firstword $(foreach name,docker podman buildah,$(shell command -v $(name))))
REGISTRY ?= localhost
DEVICE ?= cpu
VERSION = $(shell sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)

images: image-gateway image-generator image-distractor image-scorer

image-gateway: override DEVICE = cpu
image-scorer: MODEL_FLAGS = $(SCORER_MODEL:%=--build-arg QAGPLUS_SCORER_MODEL=%)
image-%:
	$(if $(ENGINE),,$(error Building images needs docker, podman or buildah))
	BUILDAH_LAYERS=true $(ENGINE) build --file deploy/Dockerfile --build-arg SERVICE=$* --build-arg DEVICE=$(DEVICE) \
		$(BASE:%=--build-arg BASE=%) $(MODEL_FLAGS) $(BUILD_FLAGS) \
		--tag $(REGISTRY)/qagplus-$*:$(VERSION)$(if $(filter cuda,$(DEVICE)),-cuda) .

test-cluster: .tools/cluster/installed .venv/installed-dev
	CLUSTER_TOOLS="$(CURDIR)/.tools/cluster/bin" $(BIN)/pytest tests/deploy

.tools/cluster/installed: tests/deploy/cluster/tools.txt
	@command -v micromamba >/dev/null || { echo "make test-cluster needs micromamba to install its tools: see https://mamba.readthedocs.io" >&2; exit 1; }
	rm -rf $(@D)
	micromamba create --quiet --yes --prefix "$(CURDIR)/$(@D)" --override-channels --channel conda-forge --file $<
	@touch $@

$(BIN)/python:
	@$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	@echo "Installing QAG+ into .venv" >&2
	@$(BIN)/pip install --quiet --editable . >&2
	@touch $@

.venv/installed-plots: pyproject.toml | $(BIN)/python
	@$(BIN)/pip install --quiet --editable ".[plots]" >&2
	@touch $@ .venv/installed

.venv/installed-bench: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[bench]" >&2
	@touch $@ .venv/installed

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev]"
	@touch $@ .venv/installed
