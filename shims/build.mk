# What every part of shims/ shares. shims/libs/build.mk links the fakes.

SHIM_FLAGS := -I. -fPIC -fvisibility=hidden -ftls-model=initial-exec \
	-fno-semantic-interposition -fno-plt $(SHIM_SANITIZER)
# For all that a warm worker loads. Each case would bind a lazy symbol again, and each mapping slows
# its fork, so a file gets two and not five.
LEAN_LDFLAGS := -Wl,-z,now,-z,noseparate-code,-z,norelro
SHIM_LDFLAGS := -shared -Wl,-z,defs -Wl,-z,nodelete $(LEAN_LDFLAGS) $(SHIM_SANITIZER)

# The libraries' tables as one. Make remakes what it includes before all else, so they are there
# for every compiler.
BASE_FLAGS += -I$(GEN)
ROWS_AWK := LC_ALL=C awk -f shims/world/rows.awk

$(GEN)/tables/fakes.mk: $(wildcard shims/world/*.awk shims/world/*.def shims/libs/*/*.def)
	mkdir -p $(@D)
	cat shims/libs/*/entries.def > $(@D)/entries.inc
	$(ROWS_AWK) -f shims/world/tables.awk -v out=$(@D) > $@

# Gives the core's exports their prefix. The header is rewritten only when the names change.
$(GEN)/tables/core_names.mk: $(wildcard shims/world/*.h shims/gate/*.[ch] shims/model/*.h)
	mkdir -p $(@D)
	sed -nE 's/^(extern )?CORE_EXPORT [^(;]*\b([a-z]\w*)[(;].*/#pragma redefine_extname \2 gpufault_\2/p' \
		$(sort $^) > $@
	cmp -s $@ $(@:.mk=.h) || cp $@ $(@:.mk=.h)

ifneq ($(MAKECMDGOALS),clean)
include $(GEN)/tables/fakes.mk $(GEN)/tables/core_names.mk
endif

# The world's own functions and the tables: linked by the core and the harness alike.
WORLD_SOURCES := $(filter-out %/joined.c,$(wildcard shims/world/*.c))
WORLD_ARCHIVE := $(OBJ)/world.a
CORE_SOURCES := shims/world/joined.c $(wildcard shims/gate/*.c shims/model/*.c)
CORE := $(PRIVATE)/libgpufault-core.so

# Linked in and hidden, so that the subject's own copies are neither needed nor disturbed.
UNPACKERS := -l:libzstd.a -l:liblz4.a -Wl,--exclude-libs,libzstd.a:liblz4.a

$(call objects,$(WORLD_SOURCES) $(CORE_SOURCES)): PART_FLAGS = $(SHIM_FLAGS)

$(WORLD_ARCHIVE): $(call objects,$(WORLD_SOURCES))
	rm -f $@
	$(AR) rcs $@ $^

$(CORE): $(call objects,$(CORE_SOURCES)) $(WORLD_ARCHIVE)
	mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(SHIM_LDFLAGS) -static-libgcc -Wl,-Bsymbolic -Wl,-soname,$(@F) -o $@ $^ \
		$(UNPACKERS)

PRODUCTS += $(CORE)

# LIBRARY=NAME narrows each to one library.
TABLES = CACHE='$(CACHE)' '$(CACHE)/venv/bin/python' scripts/tables/generate.py

# The wheels of the others take 7 GB.
check-tables: LIBRARY ?= cudart cuda nvml hip amdsmi cupti devices

.PHONY: tables check-tables check-all-tables
tables check-tables check-all-tables:
	$(MAKE) --no-print-directory deps DEPS=test
	$(TABLES) $(if $(filter check-%,$@),--check) shims $(LIBRARY)
