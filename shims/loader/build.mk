# The LD_AUDIT and LD_PRELOAD modules. They load before any sanitizer's runtime, so never need one.

LOADER_FLAGS := -I. -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections -U_FORTIFY_SOURCE
AUDIT_SOURCES := $(wildcard shims/loader/audit/*.c) \
	$(addprefix shims/world/,crashes.c elf.c functions.c identify.c libraries.c places.c \
	glob.c presence.c world.c)
AUDIT_FLAGS := $(LOADER_FLAGS) -ffreestanding -fno-stack-protector \
	$(if $(findstring aarch64,$(shell $(CC) -dumpmachine)),-mno-outline-atomics)
PRELOAD_SOURCES := $(wildcard shims/loader/preload/*.c shims/tree/*.c) \
	$(addprefix shims/world/,amdgpu.c amdgpu_chips.c crashes.c elf.c fingerprint.c glob.c \
		identify.c interpreter.c kernel.c libraries.c packages.c pci.c places.c presence.c \
		rocm_release.c stack.c tools.c uuid.c world.c)

$(OBJ)/audit/%.o: PART_FLAGS = $(AUDIT_FLAGS)
$(OBJ)/audit/%.o: %.c
	mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(OBJ)/preload/%.o: PART_FLAGS = $(LOADER_FLAGS) $(PRELOAD_SANITIZER)
$(OBJ)/preload/%.o: %.c
	mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(PRIVATE)/libgpufault-audit.so: $(AUDIT_SOURCES:%.c=$(OBJ)/audit/%.o)
	mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(LEAN_LDFLAGS) -shared -nostdlib -Wl,-z,defs,--gc-sections,-Bsymbolic -o $@ $^ -lgcc

$(PRIVATE)/libgpufault-preload.so: $(PRELOAD_SOURCES:%.c=$(OBJ)/preload/%.o)
	mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(LEAN_LDFLAGS) -shared -static-libgcc -Wl,-z,defs,--gc-sections,-Bsymbolic -o $@ $^

# What the audit module gives for a library that is linked and never called.
$(PRIVATE)/libgpufault-empty.so:
	mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(LEAN_LDFLAGS) -shared -nostdlib -o $@ -x c /dev/null

PRODUCTS += $(addprefix $(PRIVATE)/libgpufault-,audit.so empty.so preload.so)

$(PRIVATE)/libgpufault-python-coverage.so: $(OBJ)/preload/shims/loader/python_coverage.o
	mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(LEAN_LDFLAGS) -shared -o $@ $^

PRODUCTS += $(PRIVATE)/libgpufault-python-coverage.so
