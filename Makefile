# make              the programs and archives of every implementation, for PLATFORM
# make quick        the tests that a change touches, for two minutes at most
# make test         the test suite
# make verify       constant time, bounds, worst cases and memory, on every implementation
# make benchmark    modelled cycles, stack and flash, beside the records
# make install      libanyring, under PREFIX
# make generate     rewrite crypto_kem/ and the generated kernels
# make lint         the linters and the type checker
# make clean        remove all that was built
#
# docs/building.md lists the variables and the file targets.

BUILD_DIR ?= build
PYTHON ?= python3
export BUILD_DIR

TEST_TOOLS := gcc clang arm-none-eabi-gcc qemu-system-arm valgrind pkg-config \
    aarch64-linux-gnu-gcc qemu-aarch64 llvm-mca cmake g++

# These set up the Python environment and any missing tool first.
RUN := $(PYTHON) -m anyring.bootstrap
DEVELOP := $(RUN) --develop
# The tests start Python hundreds of times. So they always keep its bytecode, with all else, and
# start none of NumPy's threads, which spin on the other worker's core.
QUICK_START := PYTHONDONTWRITEBYTECODE= PYTHONPYCACHEPREFIX="$(abspath $(BUILD_DIR))/bytecode" \
    OPENBLAS_NUM_THREADS=1
# $(call pytest,flags). Only a full run needs the large packages of `verify`.
pytest = $(PYTHON) -m anyring.tools $(TEST_TOOLS) && $(QUICK_START) \
    $(DEVELOP) $(if $(filter --full,$1),--verify) -m pytest -n auto -q $1

.DEFAULT_GOAL := all
include mupq/mk/settings.mk
include mupq/mk/archives.mk
include mupq/mk/programs.mk
include mupq/mk/library.mk

.PHONY: quick test verify benchmark generate lint clean

quick:
	@$(call pytest,--quick=95 --since='$(SINCE)' --resume --maxschedchunk=1 $(PYTEST_FLAGS))

test:
	@$(call pytest,--dist worksteal $(PYTEST_FLAGS))

verify:
	@$(call pytest,--dist worksteal --full -m verify --resume $(PYTEST_FLAGS))

benchmark:
	@$(PYTHON) benchmarks.py

generate:
	@$(RUN) -m anyring.tree
	@$(RUN) -m anyring.runners.export.stack

lint:
	@$(DEVELOP) .ci/lint.py

clean:
	rm -rf $(addprefix $(BUILD_DIR)/,$(PLATFORMS) $(addsuffix +*,$(PLATFORMS)) staged bytecode passed.txt) elf bin
