# The platform, the compiler and its flags.

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.PHONY: FORCE

PLATFORMS := $(sort $(patsubst hal/%/platform.mk,%,$(wildcard hal/*/platform.mk)))
# A goal such as build/host/obj/libsymcrypto.a names its own platform.
goal_platforms := $(foreach p,$(PLATFORMS),$(if $(filter $(BUILD_DIR)/$p/%,$(MAKECMDGOALS)),$p))
PLATFORM ?= $(firstword $(goal_platforms) sim)
ifeq ($(filter $(PLATFORM),$(PLATFORMS)),)
$(error no platform "$(PLATFORM)"; choose one of: $(PLATFORMS))
endif

OPT ?= speed
optimise_speed := -O3
optimise_size := -Os
optimise_debug := -O0
ifeq ($(optimise_$(OPT)),)
$(error OPT is "$(OPT)"; choose one of: speed size debug)
endif

# The runners give each set of flags a VARIANT, so that it keeps its own objects.
OUT := $(BUILD_DIR)/$(PLATFORM)$(VARIANT)
OBJ := $(OUT)/obj
comma := ,
Q := $(if $(V),,@)

# The GNU linker's spellings, unless the platform has others.
DROP_UNUSED := -Wl,--gc-sections
SYMBOL_PREFIX :=
whole_archives = -Wl,--whole-archive $1 -Wl,--no-whole-archive

include mupq/mk/table.mk
include hal/$(PLATFORM)/platform.mk

compiler_version := $(shell $(COMPILER) --version 2>/dev/null)
is_gcc := $(if $(findstring clang,$(compiler_version)),,yes)
# GCC can keep machine code beside its own form, so that `size` and other linkers read the archives.
lto_flags := -flto $(if $(is_gcc),-ffat-lto-objects)
# On a host, lines alone save a fifth of the build's time. The simulated cores also need types.
debug_flags := $(if $(filter-out host,$(PLATFORM))$(filter debug,$(OPT)),-g,-g1)

COMPILE := $(COMPILER) $(optimise_$(OPT)) $(debug_flags) -ffunction-sections -fdata-sections -fno-common \
    $(if $(filter 1,$(LTO)),$(lto_flags)) \
    $(if $(filter 1,$(CACHED_SRAM)),-DANYRING_CACHED_SRAM) $(PLATFORM_FLAGS) $(EXTRA_CFLAGS)
STRICT := -std=c99 -Wall -Wextra -Wshadow -Werror

# A recipe writes $(PARTIAL) and then runs $(FINISH), so that a build that is killed leaves no half
# of a file under its real name. A crash of the machine can still leave an empty one.
PARTIAL = $@.partial
FINISH = mv -f $(PARTIAL) $@
outputs := $(foreach suffix,o a elf bin hex so.0 dylib,-o -name '*.$(suffix)')
$(shell find $(OUT) -type f -size 0 \( -name '*.d' $(outputs) \) -exec rm -f {} + 2>/dev/null)

# $(call remember,text) rewrites the target only if it holds other text. What depends on such a
# file is rebuilt exactly when its flags or its list of sources change. The shell reads
# and writes it, because the make of macOS, 3.81, has no $(file).
differs = $(subst x$(strip $1),,x$(strip $2))$(subst x$(strip $2),,x$(strip $1))
remember = $(if $(call differs,$(shell cat $@ 2>/dev/null),$1),\
    $(shell mkdir -p $(@D) && printf '%s\n' '$(subst ','\'',$(strip $1))' >$@))

$(OUT)/compiler.settings: FORCE | toolchain
	$(call remember,$(COMPILE) $(STRICT) $(LINK_FLAGS) $(shell $(COMPILER) --version))

links_are_text = $(shell grep -ls '^\.\./' crypto_kem/saber/ref/*)
build_dir_is_writable = $(shell mkdir -p $(OUT) 2>/dev/null && test -w $(OUT) && echo yes)
build_dir_advice := set BUILD_DIR to a folder that you may write in

.PHONY: toolchain
toolchain:
	$(if $(links_are_text),@$(PYTHON) -m anyring.checkout)
	$(if $(build_dir_is_writable),,$(error cannot write in $(BUILD_DIR); $(build_dir_advice)))
	$(if $(toolchain_found),,@$(PYTHON) -m anyring.tools $(firstword $(COMPILER)))
