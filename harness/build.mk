# The gpufault command. Everything but main() goes into an archive that unit tests link too.

HARNESS_PACKAGES := glib-2.0 yaml-0.1 jansson libdw
HARNESS_FLAGS := -I. $(SANITIZER) \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(HARNESS_PACKAGES)))
HARNESS_LIBS := $(SANITIZER) -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(HARNESS_PACKAGES)) -lm
HARNESS_SOURCES := $(filter-out harness/worker/% harness/cli/main.c, \
	$(wildcard harness/*/*.c reports/*.c reports/*/*.c))
HARNESS_ARCHIVE := $(OBJ)/harness.a

$(call objects,$(HARNESS_SOURCES) harness/cli/main.c): PART_FLAGS = $(HARNESS_FLAGS)

$(HARNESS_ARCHIVE): $(call objects,$(HARNESS_SOURCES) $(WORLD_SOURCES))
	rm -f $@
	$(AR) rcs $@ $^

$(BIN)/gpufault: $(OBJ)/harness/cli/main.o $(HARNESS_ARCHIVE)
	mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $< $(HARNESS_ARCHIVE) $(HARNESS_LIBS)

PRODUCTS += $(BIN)/gpufault
