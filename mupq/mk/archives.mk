# One archive for each implementation, and libsymcrypto.a.

# EXTRA_PATHS are other people's directories, each ending in <tag>/<scheme>/<implementation>.
own_paths := $(sort $(foreach b,$(BACKENDS),$(wildcard crypto_kem/*/$b crypto_sign/*/$b)))
PATHS := $(or $(patsubst %/,%,$(IMPLEMENTATION_PATH)),$(own_paths) $(EXTRA_PATHS))
unknown_paths := $(filter-out $(own_paths) $(EXTRA_PATHS),$(PATHS))
ifneq ($(unknown_paths),)
$(error $(unknown_paths) is not an implementation that runs on $(PLATFORM))
endif

is_own = $(filter $(own_paths),$1)
parent_of = $(patsubst %/,%,$(dir $1))
scheme_of = $(notdir $(parent_of))
tag_of = $(notdir $(call parent_of,$(parent_of)))
primitive_of = $(if $(is_own),$(firstword $(subst /, ,$1)),$(EXTRA_PRIMITIVE))
name_of = $(if $(is_own),$(primitive_of),extra_$(tag_of))_$(scheme_of)_$(notdir $1)
archive_of = $(OBJ)/lib$(name_of).a
backend_of = $(if $(is_own),$(notdir $1),$(EXTRA_BACKEND))
sources_in = $(sort $(wildcard $1/*.c $1/*.S $1/*.s))
backend_flags = $(addprefix -I,$(COMMON_DIR)) -Icommon -Ihal -DANYRING_BACKEND=$1 $(flags_$1)
flags_of = -I$1 $(call backend_flags,$(backend_of)) \
    $(if $(is_own),$(STRICT),-std=gnu99 -Imupq/compat $(EXTRA_PATH_FLAGS))

# $(call compile_into,folder,sources,flags) defines the rules for these sources' objects.
objects_in = $(patsubst %,$1/%.o,$(notdir $2))
define compile_into
$1/sources.settings: FORCE
	$$(call remember,$(subst $(comma),;,$(realpath $2) $3))
$(foreach source,$2,
$1/$(notdir $(source)).o: $(source) $1/sources.settings $(OUT)/compiler.settings
	$(Q)$(COMPILE) $3 -MMD -MP -c -o $$@ $$<
)
-include $(wildcard $1/*.d)
endef

# An old list of dependencies may name a source that has since moved.
%.c: ;
%.S: ;
%.s: ;

$(OBJ)/%.a:
	@echo "  AR  $@"
	$(Q)rm -f $@ && $(ARCHIVER) qcs $@ $^

objects_of = $(call objects_in,$(OBJ)/$(name_of),$(sources_in))
define implementation_archive
$(call compile_into,$(OBJ)/$(name_of),$(sources_in),$(flags_of))
$(archive_of): $(objects_of)
endef
$(foreach path,$(PATHS),$(eval $(call implementation_archive,$(path))))

# A file of common/ref/ stands in unless the back end has one of the same stem.
tuned_stems = $(basename $(notdir $(call sources_in,common/$1)))
common_sources = $(call sources_in,common) $(call sources_in,common/$1) \
    $(filter-out $(tuned_stems:%=common/ref/%.c),$(call sources_in,common/ref))

# $(call symmetric_archives,folder,sources,flags). The second archive also counts its own time.
define symmetric_archives
$(call compile_into,$(OBJ)/common/$1,$2,$3)
$(call compile_into,$(OBJ)/common-profiled/$1,$2,$3 -DPROFILE_HASHING)
symmetric_objects += $(call objects_in,$(OBJ)/common/$1,$2)
$(OBJ)/libsymcrypto-profiled.a: $(call objects_in,$(OBJ)/common-profiled/$1,$2)
endef
own_symmetric = $(call symmetric_archives,$1,$(common_sources),$(backend_flags) $(STRICT))

ifdef COMMON_DIR
$(eval $(call symmetric_archives,other,$(call sources_in,$(COMMON_DIR)),-I$(COMMON_DIR) -Ihal))
else
$(foreach backend,$(BACKENDS),$(eval $(call own_symmetric,$(backend))))
endif
$(OBJ)/libsymcrypto.a: $(symmetric_objects)

.PHONY: archives
archives: $(foreach path,$(PATHS),$(call archive_of,$(path))) $(OBJ)/libsymcrypto.a
