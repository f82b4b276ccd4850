COMPILER := $(CC)
ARCHIVER := $(AR)
toolchain_found = $(shell command -v $(firstword $(COMPILER)))

backend_x86_64 := avx2
backend_aarch64 := neon
BACKENDS := ref $(backend_$(shell uname -m))
PLATFORM_FLAGS := -fPIC -Wa,--noexecstack $(CPPFLAGS) $(CFLAGS)
EXTRA_BACKEND := ref
EXTRA_PATH_FLAGS = $(if $(findstring avx,$(notdir $1)),$(flags_avx2))

HAL_SOURCES := hal/host/hal.c
RANDOM := hal/host/random_system.c
BENCHMARK_RANDOM := hal/random_fixed.c
LINK_FLAGS := $(LDFLAGS)
IMAGE_FLAGS := -shared -Wl,-Bsymbolic,-z,defs $(LDFLAGS)
