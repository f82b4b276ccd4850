# What Apple's linker spells differently.
PLATFORM_FLAGS := $(CPPFLAGS) $(CFLAGS)
DROP_UNUSED := -Wl,-dead_strip
SYMBOL_PREFIX := _
whole_archives = $(1:%=-Wl,-force_load,%)

IMAGE_FLAGS := -dynamiclib $(LDFLAGS)
SONAME := libanyring.0.dylib
LINKED_NAME := libanyring.dylib
EXPORTS := $(OBJ)/exports.txt
SHARED_FLAGS = -dynamiclib -install_name "$(LIBDIR)/$(SONAME)" -Wl,-exported_symbols_list,$(EXPORTS)

$(EXPORTS): lib/exports.map
	@mkdir -p $(@D)
	$(Q)grep -o 'anyring_[a-z_*]*' $< | sed 's/^/_/' >$(PARTIAL) && $(FINISH)
