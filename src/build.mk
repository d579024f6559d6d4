# libdevcap and the devcap tool. COVERAGE=1 instruments them, and nothing else.

DEVCAP_SOURCES := $(filter-out src/cli/%,$(wildcard src/*/*.c))
DEVCAP_CLI_SOURCES := $(wildcard src/cli/*.c)
DEVCAP_SONAME := libdevcap.so.0
DEVCAP_INSTRUMENT := $(SANITIZER) $(if $(COVERAGE),--coverage)
DEVCAP_FLAGS = -Isrc -Isrc/include -isystem $(CUDA_INCLUDE) -pthread $(DEVCAP_INSTRUMENT) \
	$(if $(COVERAGE),-O0 -fprofile-update=atomic -fprofile-abs-path)
DEVCAP_LIBS = $(DEVCAP_INSTRUMENT) -pthread -ldl -lm $(shell $(PKG_CONFIG) --libs yaml-0.1 libmd)

$(call objects,$(DEVCAP_SOURCES)): PART_FLAGS = $(DEVCAP_FLAGS) -fPIC -fvisibility=hidden -fno-plt
$(call objects,$(DEVCAP_CLI_SOURCES)): PART_FLAGS = $(DEVCAP_FLAGS)

$(LIB)/$(DEVCAP_SONAME): $(call objects,$(DEVCAP_SOURCES))
	mkdir -p $(@D)
	$(CC) $(LDFLAGS) -shared -Wl,-soname,$(DEVCAP_SONAME),-Bsymbolic-functions -o $@ $^ $(DEVCAP_LIBS)

$(LIB)/libdevcap.so: $(LIB)/$(DEVCAP_SONAME)
	ln -sf $(DEVCAP_SONAME) $@

$(BIN)/devcap: $(call objects,$(DEVCAP_CLI_SOURCES)) $(LIB)/libdevcap.so
	mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $(filter %.o,$^) -L$(LIB) -ldevcap -Wl,-rpath,'$$ORIGIN/../lib' \
		$(DEVCAP_INSTRUMENT)

.PHONY: devcap-left-out
devcap-left-out:
	echo "Left out libdevcap and the devcap tool: no CUDA headers were found." \
		"\`make deps\` fetches them, or set CUDA_HOME."

PRODUCTS += $(if $(CUDA_INCLUDE),$(BIN)/devcap,devcap-left-out)
