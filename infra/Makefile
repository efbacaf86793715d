# `sam build` runs build-<resource> in a scratch copy of that resource's folder. `make build` installs the tools first.

ROOT := $(shell dirname "$(strip $(MAKEFILE_LIST))")/..
ARCHITECTURE ?= arm64
LARGEST_LAYER_MIB := 160
MAKEFLAGS += --silent

PYTHON := "$(ROOT)/.tools/python/bin/python"
# Lambda's disk is read-only and a zip loses exact times, so without such .pyc files each cold start compiles anew.
COMPILE := $(PYTHON) -m compileall -q -f -j 0 --invalidation-mode unchecked-hash -s "$(ARTIFACTS_DIR)" "$(ARTIFACTS_DIR)"

# $(call install,PINS,FOLDER): the package without its command line, and the pinned libraries.
define install
"$(ROOT)/.venv/bin/uv" pip install --quiet --python $(PYTHON) --require-hashes --no-deps --only-binary :all: \
  --python-platform $(subst arm64,aarch64,$(ARCHITECTURE))-manylinux_2_34 --link-mode copy \
  -r "$(ROOT)/infra/requirements/$(1)" --target "$(2)"
tar -c --exclude __pycache__ -f - -C "$(ROOT)/shared" regulars | tar -x -f - -C "$(2)"
rm -rf "$(2)/bin" "$(2)/regulars/cli"
endef

build-Layer:
	$(call install,layer.txt,$(ARTIFACTS_DIR)/python)
	# 12 MiB that only PyPy would load.
	rm -f "$(ARTIFACTS_DIR)"/python/zstandard/_cffi.*
	$(PYTHON) "$(ROOT)/infra/slim_botocore.py" "$(ARTIFACTS_DIR)/python/botocore/data"
	$(COMPILE)
	size=$$(find "$(ARTIFACTS_DIR)" -type f -exec cat {} + | wc -c); \
	  test $$size -le $$(($(LARGEST_LAYER_MIB) * 1048576)) || \
	  { echo "The layer has $$((size / 1048576)) MiB, and may have $(LARGEST_LAYER_MIB)." >&2; exit 1; }

build-Video:
	cp *.py "$(ARTIFACTS_DIR)"
	$(call install,video.txt,$(ARTIFACTS_DIR))
	$(COMPILE)

build-%:
	cp *.py "$(ARTIFACTS_DIR)"
	$(COMPILE)
