# Links the fakes. Each is the stubs of one table, plus the handlers in its folders.

# $(call fake,FILE,TABLE,ROWS_OF,MAJOR,SYMBOL VERSION,FOLDERS,FLAGS)
define fake
$(2)$(4)_SOURCES := $(wildcard $(addsuffix /*.c,$(6)))
$(2)$(4)_OBJECTS := $$($(2)$(4)_SOURCES:%.c=$(OBJ)/$(2)$(4)/%.o) $(OBJ)/exports/$(2).o
FAKES += $$(if $$($(2)$(4)_SOURCES),$(PRIVATE)/$(1))

$(OBJ)/$(2)$(4)/%.o: PART_FLAGS = $(SHIM_FLAGS) -DFRONT_MAJOR=$(4) $(7)
$(OBJ)/$(2)$(4)/%.o: %.c
	mkdir -p $$(@D)
	$$(COMPILE) -c $$< -o $$@

$(OBJ)/exports/$(2).o: PART_FLAGS = $(SHIM_FLAGS) -DROWS_OF=$(3) -O1 -foptimize-sibling-calls -g0

$(GEN)/$(2)$(4).map: shims/libs/$(2)/functions.def shims/gate/versions.awk
	mkdir -p $$(@D)
	awk -v major=$(4) -v soname=$(5) -f shims/gate/versions.awk $$< > $$@

$(PRIVATE)/$(1): $$($(2)$(4)_OBJECTS) $(GEN)/$(2)$(4).map $(WORLD_ARCHIVE) $(CORE)
	mkdir -p $$(@D)
	$$(CC) $$(LDFLAGS) $(SHIM_LDFLAGS) -Wl,-Bsymbolic -Wl,-soname,$$(@F) \
		-Wl,--version-script,$(GEN)/$(2)$(4).map -Wl,-rpath,'$$$$ORIGIN:$$$$ORIGIN/..' -o $$@ \
		$$($(2)$(4)_OBJECTS) $(WORLD_ARCHIVE) $(CORE)
endef

FAKES :=
$(foreach major,12 13,$(eval $(call fake,libcudart.so.$(major),cudart,0,$(major),libcudart.so.$(major),\
	shims/libs/shared/every_api shims/libs/shared/runtime_api shims/libs/cudart)))
$(eval $(call fake,driver/libcuda.so.1,cuda,1,0,,shims/libs/shared/every_api shims/libs/shared/driver_api shims/libs/cuda,\
	-DFRONT_DRIVER))
$(eval $(call fake,driver/libnvidia-ml.so.1,nvml,2,0,,shims/libs/nvml))
$(foreach major,5 6 7,$(eval $(call fake,libamdhip64.so.$(major),hip,3,$(major),,\
	shims/libs/shared/every_api shims/libs/shared/runtime_api shims/libs/shared/driver_api shims/libs/hip,-DFRONT_HIP)))

$(addprefix $(OBJ)/exports/,cudart.o cuda.o nvml.o hip.o): shims/gate/exports.c
	mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# What `-lcuda` and ctypes.util.find_library() look for.
$(PRIVATE)/driver/%.so: $(PRIVATE)/driver/%.so.1
	ln -sf $(<F) $@

PRODUCTS += $(FAKES) $(patsubst %.1,%,$(filter %.so.1,$(FAKES)))

.PHONY: tables
tables:
	$(MAKE) --no-print-directory deps DEPS=test
	'$(CACHE)/venv/bin/pip' install -q --disable-pip-version-check libclang==18.1.1
	CACHE='$(CACHE)' '$(CACHE)/venv/bin/python' scripts/tables/generate.py shims/api/tables
