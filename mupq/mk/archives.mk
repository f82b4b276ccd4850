# One archive for each implementation, and libsymcrypto.a.

# ---- Which directories are built

# Ours are those of table.mk that this platform runs, in the table's order. EXTRA_PATHS are other
# people's, each ending in <tag>/<scheme>/<implementation>. The runners pass one at a time, and
# list its files in EXTRA_SOURCES.
runs_here = $(if $(filter $(instruction_set_$1),$(INSTRUCTION_SETS)),$1)
paths_named = $(sort $(wildcard crypto_kem/*/$1 crypto_sign/*/$1))
names_here := $(foreach name,$(IMPLEMENTATIONS),$(call runs_here,$(name)))
own_paths := $(foreach name,$(names_here),$(call paths_named,$(name)))

PATHS := $(or $(patsubst %/,%,$(IMPLEMENTATION_PATH)),$(own_paths) $(EXTRA_PATHS))
unknown_paths := $(filter-out $(own_paths) $(EXTRA_PATHS),$(PATHS))
ifneq ($(unknown_paths),)
$(error $(unknown_paths) is not an implementation that runs on $(PLATFORM))
endif

# ---- Facts about one directory. Each comment gives the value for crypto_kem/saber/m4.

parent_of = $(patsubst %/,%,$(dir $1))
is_own = $(filter $1,$(own_paths))
# saber
scheme_of = $(notdir $(call parent_of,$1))
# crypto_kem. For someone else's directory, its tag.
top_of = $(notdir $(call parent_of,$(call parent_of,$1)))
primitive_of = $(if $(call is_own,$1),$(call top_of,$1),$(EXTRA_PRIMITIVE))
# crypto_kem_saber_m4
name_of = $(if $(call is_own,$1),,extra_)$(call top_of,$1)_$(call scheme_of,$1)_$(notdir $1)
# m4
instruction_set_of = $(if $(call is_own,$1),$(instruction_set_$(notdir $1)),$(EXTRA_INSTRUCTION_SET))

sources_in = $(sort $(wildcard $1/*.c $1/*.S $1/*.s))
sources_of = $(or $(if $(call is_own,$1),,$(EXTRA_SOURCES)),$(call sources_in,$1))
archive_of = $(OBJ)/lib$(call name_of,$1).a
objects_of = $(call objects_in,$(OBJ)/$(call name_of,$1),$(call sources_of,$1))

# $(call flags_for,instruction set) finds its hashing. Another tree's, in COMMON_DIR, comes first.
flags_for = $(addprefix -I,$(COMMON_DIR)) $(hashing_includes_$1) -Ihal -DANYRING_BACKEND=$1 $(flags_$1)
foreign_flags = -std=gnu99 -Imupq/compat $(call EXTRA_PATH_FLAGS,$1) $(EXTRA_CONFIG_FLAGS)
flags_of = $(if $(call is_own,$1),,$(EXTRA_FLAGS)) -I$1 $(call flags_for,$(call instruction_set_of,$1)) \
    $(if $(call is_own,$1),$(STRICT),$(call foreign_flags,$1))

# ---- Compiling and archiving

# $(call objects_in,folder,sources) names the objects, and $(call compile_into,folder,sources,flags)
# defines their rules. A real path may hold any character, so it is never part of what is evaluated.
objects_in = $(patsubst %,$1/%.o,$(notdir $2))
define compile_into
$1/sources.settings: FORCE | toolchain
	$$(call remember,$$(realpath $2) $(subst $(comma),;,$3))
$(foreach source,$2,
$1/$(notdir $(source)).o: $(source) $1/sources.settings $(OUT)/compiler.settings
	$(Q)$(COMPILE) $3 -MMD -MP -MT $$@ -MF $$@.needs -c -o $$(PARTIAL) $$<
	$(Q){ [ ! -f $$@.needs ] || mv -f $$@.needs $$(@:.o=.d); } && $$(FINISH)
)
-include $(wildcard $1/*.d)
endef

# An old list of dependencies may name a source that has since moved.
%.c: ;
%.S: ;
%.s: ;

$(OBJ)/%.a:
	@echo "  AR  $@"
	$(Q)rm -f $(PARTIAL) && $(ARCHIVER) qcs $(PARTIAL) $^ && $(FINISH)

# $(call compile_scheme,folder,path,sources,flags,hashing) is compile_into with intrinsics.h
# precompiled, where that pays. GCC uses only a copy made with the same -m flags: one a hashing.
precompiles = $(and $(is_gcc),$(filter $(PRECOMPILING),$(call instruction_set_of,$1)))
define compile_scheme
$(call compile_into,$1,$3,$(if $(call precompiles,$2),-I$(OBJ)/precompiled/$5 -Imupq/mk -include intrinsics.h) $4)
$(call objects_in,$1,$3): | $(if $(call precompiles,$2),$(OBJ)/precompiled/$5/intrinsics.h.gch)
endef

$(OBJ)/precompiled/%/intrinsics.h.gch: mupq/mk/intrinsics.h $(OUT)/compiler.settings
	@mkdir -p $(@D)
	$(Q)$(COMPILE) $(STRICT) $(flags_$(PRECOMPILING)) $(flags_with_$*) -x c-header -c -o $(PARTIAL) $<
	$(Q)$(FINISH)

define implementation_archive
$(call compile_scheme,$(OBJ)/$(call name_of,$1),$1,$(call sources_of,$1),$(call flags_of,$1),baseline)
$(call archive_of,$1): $(call objects_of,$1)
endef
$(foreach path,$(PATHS),$(eval $(call implementation_archive,$(path))))

# ---- The hashing of every instruction set of this platform, or else another tree's

# $(call symmetric_archives,folder,sources,flags). The second archive also counts its own time.
define symmetric_archives
$(call compile_into,$(OBJ)/common/$1,$2,$3)
$(call compile_into,$(OBJ)/common-profiled/$1,$2,$3 -DPROFILE_HASHING)
symmetric_objects += $(call objects_in,$(OBJ)/common/$1,$2)
$(OBJ)/libsymcrypto-profiled.a: $(call objects_in,$(OBJ)/common-profiled/$1,$2)
endef
own_symmetric = $(call symmetric_archives,$1,$(hashing_sources_$1),$(call flags_for,$1) $(STRICT))

ifdef COMMON_DIR
$(eval $(call symmetric_archives,other,$(call sources_in,$(COMMON_DIR)),-I$(COMMON_DIR) -Ihal))
else
$(foreach set,$(INSTRUCTION_SETS),$(eval $(call own_symmetric,$(set))))
endif
$(OBJ)/libsymcrypto.a: $(symmetric_objects)

.PHONY: archives
archives: $(foreach path,$(PATHS),$(call archive_of,$(path))) $(OBJ)/libsymcrypto.a
