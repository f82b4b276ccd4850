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
entries := $(foreach p,$(PATHS),anyring_$(subst -,,$(call scheme_of,$p))_$(notdir $p)_library_entry)
entry_flags := '-DENTRIES=$(call with_commas,$(entries))' \
    '-DENTRY_ADDRESSES=$(call with_commas,$(addprefix &,$(entries)))'

$(eval $(call compile_into,$(OBJ)/library,lib/anyring.c $(RANDOM),$(STRICT) -Icommon $(entry_flags)))
$(foreach path,$(PATHS),\
    $(eval $(call compile_into,$(OBJ)/library/$(path),lib/entry.c,\
        $(call flags_of,$(path)) -DIMPLEMENTATION=$(notdir $(path)))))

library_objects := $(call objects_in,$(OBJ)/library,lib/anyring.c $(RANDOM)) $(symmetric_objects) \
    $(foreach path,$(PATHS),$(OBJ)/library/$(path)/entry.c.o $(call objects_of,$(path)))

$(OBJ)/libanyring.a: $(library_objects)

$(OBJ)/shared.settings: FORCE | toolchain
	$(call remember,$(SHARED_FLAGS))

$(OBJ)/$(SONAME): $(library_objects) $(EXPORTS) $(OBJ)/shared.settings
	@echo "  LD  $@"
	$(Q)$(COMPILE) $(SHARED_FLAGS) $(DROP_UNUSED) -o $(PARTIAL) $(library_objects) $(LINK_FLAGS)
	$(Q)$(FINISH)

library: $(OBJ)/libanyring.a $(OBJ)/$(SONAME)

install: library
	install -d "$(DESTDIR)$(INCLUDEDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig"
	install -m 644 lib/anyring.h "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 $(OBJ)/libanyring.a "$(DESTDIR)$(LIBDIR)"
	install -m 755 $(OBJ)/$(SONAME) "$(DESTDIR)$(LIBDIR)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/$(LINKED_NAME)"
	@printf '%s\n' 'prefix=$(PREFIX)' 'libdir=$(subst $(PREFIX)/,$${prefix}/,$(LIBDIR))' \
	    'includedir=$(subst $(PREFIX)/,$${prefix}/,$(INCLUDEDIR))' '' 'Name: anyring' \
	    'Description: Saber, NTRU, LAC, ML-KEM and ML-DSA' 'Version: $(VERSION)' \
	    'Cflags: "-I$${includedir}"' 'Libs: "-L$${libdir}" -lanyring' >$(OBJ)/anyring.pc
	install -m 644 $(OBJ)/anyring.pc "$(DESTDIR)$(LIBDIR)/pkgconfig"

endif
