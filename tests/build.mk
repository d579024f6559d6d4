# cmocka programs: tests/unit/NAME.c becomes $(BUILD)/tests/unit/NAME, linked with the harness.
# tests/conftest.py reports each of their cases.

UNIT_SOURCES := $(wildcard tests/unit/*.c)
CMOCKA_LIBS = $(shell $(PKG_CONFIG) --libs cmocka)

$(call objects,$(UNIT_SOURCES)): PART_FLAGS = $(HARNESS_FLAGS)

$(BUILD)/tests/unit/%: $(OBJ)/tests/unit/%.o $(HARNESS_ARCHIVE)
	mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $^ $(HARNESS_LIBS) $(CMOCKA_LIBS)

TEST_PRODUCTS += $(UNIT_SOURCES:%.c=$(BUILD)/%)
