# Armv8.0-A Linux. The programs are static, so that QEMU and Unicorn need no libraries to run them.
include hal/host/platform.mk

CROSS_PREFIX ?= aarch64-linux-gnu-
# CC=clang on the command line chooses Clang, with GCC's linker and libraries.
clang := $(if $(filter command,$(origin CC)),$(filter clang%,$(CC)))
COMPILER := $(if $(clang),$(clang) --target=$(CROSS_PREFIX:-=),$(CROSS_PREFIX)gcc)
ARCHIVER := $(CROSS_PREFIX)gcc-ar

INSTRUCTION_SETS := ref neon
PLATFORM_FLAGS := -march=armv8-a -mtune=cortex-a72 -fPIE -Wa,--noexecstack
LINK_FLAGS := $(if $(findstring -fsanitize=address,$(EXTRA_CFLAGS)),,-static) # ASan cannot be
IMAGE_FLAGS := -static -Wl,--defsym,main=0
