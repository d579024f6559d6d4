# What every part of shims/ shares. shims/libs/build.mk links the fakes.

SHIM_FLAGS := -I. -I$(GEN) -fPIC -fvisibility=hidden -ftls-model=initial-exec \
	-fno-semantic-interposition -fno-plt $(SHIM_SANITIZER)
# For all that a warm worker loads. Each case would bind a lazy symbol again, and each mapping slows
# its fork, so a file gets two and not five.
LEAN_LDFLAGS := -Wl,-z,now,-z,noseparate-code,-z,norelro
SHIM_LDFLAGS := -shared -Wl,-z,defs -Wl,-z,nodelete $(LEAN_LDFLAGS) $(SHIM_SANITIZER)

# The world's own functions and the API tables: linked by the core and the harness alike.
WORLD_SOURCES := $(wildcard shims/world/*.c)
WORLD_ARCHIVE := $(OBJ)/world.a
CORE_SOURCES := $(filter-out %/exports.c,$(wildcard shims/gate/*.c shims/model/*.c))
CORE := $(PRIVATE)/libgpufault-core.so

$(call objects,$(WORLD_SOURCES) $(CORE_SOURCES)): PART_FLAGS = $(SHIM_FLAGS)

$(WORLD_ARCHIVE): $(call objects,$(WORLD_SOURCES))
	rm -f $@
	$(AR) rcs $@ $^

$(CORE): $(call objects,$(CORE_SOURCES)) $(WORLD_ARCHIVE)
	mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(SHIM_LDFLAGS) -static-libgcc -Wl,-Bsymbolic -Wl,-soname,$(@F) -o $@ $^

PRODUCTS += $(if $(CORE_SOURCES),$(CORE))
