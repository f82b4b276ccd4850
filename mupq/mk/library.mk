# libanyring: every host implementation, behind lib/anyring.h.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include

.PHONY: library install
ifneq ($(PLATFORM)$(VARIANT),host+library)

# The library has its own objects. Its randombytes must not clash with a program's, and lazy
# binding would spill registers to a part of the stack that is not wiped.
library install:
	@$(MAKE) --no-print-directory PLATFORM=host VARIANT=+library IMPLEMENTATION_PATH= \
	    EXTRA_CFLAGS="$(EXTRA_CFLAGS) -Drandombytes=anyring_randombytes -fno-plt" $@

else

with_commas = $(subst $() ,$(comma),$(strip $1))
identifier_of = $(subst -,,$(call scheme_of,$1))
prefix_of = anyring_$(call identifier_of,$1)_$(notdir $1)_

# The further hashings of a directory: see backends.py. A compiler for Apple silicon uses all of
# Arm's as it is.
unneeded_hashings := $(if $(filter Darwin,$(HOST_SYSTEM)),$(hashings_neon))
hashings_for = $(filter-out $(unneeded_hashings),$(hashings_$1))
hashings_of = $(foreach hashing,$(call hashings_for,$(call instruction_set_of,$1)),\
    $(if $(filter $(call scheme_of,$1),$(schemes_with_$(hashing))),$(hashing)))

# $(call hashing_flags,instruction set,hashing) and $(call variant_flags,path,hashing) select it, and
# put its name into every symbol.
hashing_flags = $(flags_with_$2) -DANYRING_HASHING_NAME=$1_with_$2
variant_flags = $(call flags_of,$1) $(call hashing_flags,$(call instruction_set_of,$1),$2) \
    -include lib/variant.h -DVARIANT_PREFIX=$(prefix_of)with_$2_ -DHASHING=$2 \
    $(foreach name,$(functions_$(call top_of,$1)),-D$(prefix_of)$(name)=$(prefix_of)with_$2_$(name))

# $(call entry_flags,paths)
entries = $(foreach p,$1,\
    $(patsubst %,$(call prefix_of,$p)with_%library_entry,$(addsuffix _,$(call hashings_of,$p))) \
    $(call prefix_of,$p)library_entry)
entry_flags = '-DENTRIES=$(call with_commas,$(entries))' \
    '-DENTRY_ADDRESSES=$(call with_commas,$(addprefix &,$(entries)))'

# $(call in_library,folder,sources,flags)
library_objects := $(symmetric_objects) $(foreach path,$(PATHS),$(call objects_of,$(path)))
define in_library
$(call compile_into,$(OBJ)/library/$1,$2,$3)
library_objects += $(call objects_in,$(OBJ)/library/$1,$2)
endef
# $(call variant_in_library,path,hashing,sources)
define variant_in_library
$(call compile_scheme,$(OBJ)/library/$1/$2,$1,$3,$(variant_flags) -DIMPLEMENTATION=$(notdir $1),$2)
library_objects += $(call objects_in,$(OBJ)/library/$1/$2,$3)
endef

$(eval $(call in_library,shared,lib/anyring.c lib/cpu.c $(RANDOM),\
    $(STRICT) -Icommon $(call entry_flags,$(PATHS))))
# Every scheme has one `ref`.
$(foreach folder,$(dir $(filter %/ref,$(PATHS))),\
    $(eval $(call in_library,$(folder)scheme,lib/scheme.c,$(STRICT) \
        $(call entry_flags,$(filter $(folder)%,$(PATHS))) \
        -DSCHEME=$(call identifier_of,$(folder)ref) -DIS_$(call top_of,$(folder)ref))))
$(foreach path,$(PATHS),\
    $(eval $(call in_library,$(path),lib/entry.c,\
        $(call flags_of,$(path)) -DIMPLEMENTATION=$(notdir $(path)) -DHASHING=baseline))\
    $(foreach hashing,$(call hashings_of,$(path)),\
        $(eval $(call variant_in_library,$(path),$(hashing),lib/entry.c $(call sources_of,$(path))))))
$(foreach set,$(INSTRUCTION_SETS),$(foreach hashing,$(call hashings_for,$(set)),\
    $(eval $(call in_library,common/$(hashing),$(hashing_sources_$(set)),\
        $(call flags_for,$(set)) $(STRICT) $(call hashing_flags,$(set),$(hashing))))))

$(OBJ)/libanyring.a: $(library_objects)

$(OBJ)/shared.settings: FORCE | toolchain
	$(call remember,$(SHARED_FLAGS))

$(OBJ)/$(SONAME): $(library_objects) $(EXPORTS) $(OBJ)/shared.settings
	@echo "  LD  $@"
	$(Q)$(COMPILE) $(SHARED_FLAGS) $(DROP_UNUSED) -o $(PARTIAL) $(library_objects) $(LINK_FLAGS)
	$(Q)$(FINISH)

library: $(OBJ)/libanyring.a $(OBJ)/$(SONAME)

cmake_folder = $(DESTDIR)$(LIBDIR)/cmake/anyring
sed_text = $(subst |,\|,$(subst &,\&,$1))
fill_in = sed $(foreach name,LIBDIR INCLUDEDIR SONAME VERSION,-e "s|@$(name)@|$(call sed_text,$($(name)))|")

install: library
	install -d "$(DESTDIR)$(INCLUDEDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig" "$(cmake_folder)"
	install -m 644 lib/anyring.h "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 $(OBJ)/libanyring.a "$(DESTDIR)$(LIBDIR)"
	install -m 755 $(OBJ)/$(SONAME) "$(DESTDIR)$(LIBDIR)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/$(LINKED_NAME)"
	@printf '%s\n' 'prefix=$(PREFIX)' 'libdir=$(subst $(PREFIX)/,$${prefix}/,$(LIBDIR))' \
	    'includedir=$(subst $(PREFIX)/,$${prefix}/,$(INCLUDEDIR))' '' 'Name: anyring' \
	    'Description: Saber, NTRU, LAC, ML-KEM and ML-DSA' 'Version: $(VERSION)' \
	    'Cflags: "-I$${includedir}"' 'Libs: "-L$${libdir}" -lanyring' >$(OBJ)/anyring.pc
	install -m 644 $(OBJ)/anyring.pc "$(DESTDIR)$(LIBDIR)/pkgconfig"
	@for name in anyring-config anyring-config-version; do \
	    $(fill_in) lib/$$name.cmake >$(OBJ)/$$name.cmake || exit; done
	install -m 644 $(OBJ)/anyring-config*.cmake "$(cmake_folder)"

endif
