COMPILER := $(CC)
ARCHIVER := $(AR)
toolchain_found = $(shell command -v $(firstword $(COMPILER)) 2>/dev/null)

# The compiler's target, which need not be this machine.
target_macros := $(shell $(COMPILER) $(CPPFLAGS) $(CFLAGS) $(EXTRA_CFLAGS) -w -dM -E -xc /dev/null \
    2>/dev/null | grep -Ew '__(x86_64|aarch64|APPLE)__')
HOST_SYSTEM ?= $(if $(filter __APPLE__,$(target_macros)),Darwin,ELF)
HOST_MACHINE ?= $(patsubst __%__,%,$(filter __x86_64__ __aarch64__,$(target_macros)))

instruction_set_for_x86_64 := avx2
instruction_set_for_aarch64 := neon
instruction_set_for_arm64 := neon
INSTRUCTION_SETS := ref $(instruction_set_for_$(HOST_MACHINE))
PRECOMPILING := avx2
EXTRA_INSTRUCTION_SET := ref
EXTRA_PATH_FLAGS = $(if $(findstring avx,$(notdir $1)),$(flags_avx2))

HAL_SOURCES := hal/host/hal.c
RANDOM := hal/host/random_system.c
BENCHMARK_RANDOM := hal/random_fixed.c
LINK_FLAGS := $(LDFLAGS)

ifeq ($(PLATFORM) $(HOST_SYSTEM),host Darwin)
include hal/host/macos.mk
else
# One object without these would switch them off for the whole program that links libanyring.
protections_x86_64 := -fcf-protection
protections_aarch64 := -mbranch-protection=standard
protections := $(if $(filter +library,$(VARIANT)),$(protections_$(HOST_MACHINE)))
PLATFORM_FLAGS := -fPIC -Wa,--noexecstack $(protections) $(CPPFLAGS) $(CFLAGS)
IMAGE_FLAGS := -shared -Wl,-Bsymbolic,-z,defs $(LDFLAGS)
SONAME := libanyring.so.0
LINKED_NAME := libanyring.so
EXPORTS := lib/exports.map
SHARED_FLAGS := -shared -Wl,-soname,$(SONAME),--version-script,$(EXPORTS) -Wl,-z,defs
endif
