# make              the programs and archives of every implementation, for PLATFORM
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
# $(call pytest,flags). Only a full run needs the large packages of `verify`.
pytest = $(PYTHON) -m anyring.tools $(TEST_TOOLS) && $(DEVELOP) $(if $(filter --full,$1),--verify) \
    -m pytest -n auto --dist worksteal -q $1

.DEFAULT_GOAL := all
include mupq/mk/settings.mk
include mupq/mk/archives.mk
include mupq/mk/programs.mk
include mupq/mk/library.mk

.PHONY: test verify benchmark generate lint clean

test:
	@$(call pytest,$(PYTEST_FLAGS))

verify:
	@$(call pytest,--full -m verify $(PYTEST_FLAGS))

benchmark:
	@$(PYTHON) benchmarks.py

generate:
	@$(RUN) -m anyring.tree
	@$(RUN) -m anyring.runners.export.stack

lint:
	@$(DEVELOP) .ci/lint.py

clean:
	rm -rf $(addprefix $(BUILD_DIR)/,$(PLATFORMS) $(addsuffix +*,$(PLATFORMS)) staged) elf bin
