# libanyring: every host implementation, behind lib/anyring.h.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
VERSION = $(shell sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)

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
# $(call entry_flags,paths)
entries = $(foreach p,$1,anyring_$(call identifier_of,$p)_$(notdir $p)_library_entry)
entry_flags = '-DENTRIES=$(call with_commas,$(entries))' \
    '-DENTRY_ADDRESSES=$(call with_commas,$(addprefix &,$(entries)))'

shared_sources := lib/anyring.c lib/cpu.c $(RANDOM)
$(eval $(call compile_into,$(OBJ)/library,$(shared_sources),\
    $(STRICT) -Icommon $(call entry_flags,$(PATHS))))
# Every scheme has one `ref`.
scheme_folders := $(dir $(filter %/ref,$(PATHS)))
$(foreach folder,$(scheme_folders),\
    $(eval $(call compile_into,$(OBJ)/library/$(folder)scheme,lib/scheme.c,$(STRICT) \
        $(call entry_flags,$(filter $(folder)%,$(PATHS))) \
        -DSCHEME=$(call identifier_of,$(folder)ref) -DIS_$(call top_of,$(folder)ref))))
$(foreach path,$(PATHS),\
    $(eval $(call compile_into,$(OBJ)/library/$(path),lib/entry.c,\
        $(call flags_of,$(path)) -DIMPLEMENTATION=$(notdir $(path)))))

library_objects := $(call objects_in,$(OBJ)/library,$(shared_sources)) $(symmetric_objects) \
    $(scheme_folders:%=$(OBJ)/library/%scheme/scheme.c.o) \
    $(foreach path,$(PATHS),$(OBJ)/library/$(path)/entry.c.o $(call objects_of,$(path)))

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
