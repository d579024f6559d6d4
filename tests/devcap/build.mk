# libdevcap's test programs. They use its public headers alone.

DEVCAP_TEST_SOURCES := $(wildcard tests/devcap/*.c)
DEVCAP_TESTS := $(DEVCAP_TEST_SOURCES:%.c=$(BUILD)/%)

$(call objects,$(DEVCAP_TEST_SOURCES)): PART_FLAGS = -Isrc/include -pthread $(SANITIZER)

$(BUILD)/tests/devcap/%: $(OBJ)/tests/devcap/%.o $(LIB)/libdevcap.so
	mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $< -L$(LIB) -ldevcap -Wl,-rpath,'$$ORIGIN/../../lib' -pthread \
		$(SANITIZER) $(CMOCKA_LIBS)

# Linked from the objects, so that --wrap reaches their allocations.
$(BUILD)/tests/devcap/allocations: $(OBJ)/tests/devcap/allocations.o $(call objects,$(DEVCAP_SOURCES))
	mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $^ $(DEVCAP_LIBS) \
		-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup,--wrap=free \
		-Wl,--wrap=tsearch,--wrap=yaml_parser_initialize,--wrap=yaml_emitter_initialize \
		-Wl,--wrap=arena_alloc,--wrap=arena_text

.PHONY: devcap-tests
devcap-tests: $(DEVCAP_TESTS)

TEST_PRODUCTS += $(if $(CUDA_INCLUDE),$(DEVCAP_TESTS))
