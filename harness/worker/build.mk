# The worker, as a program for C libraries and as a library for worker.py. Both stay small, since
# the size of a process decides how fast it forks.

WORKER_SOURCES := $(filter-out %/main.c,$(wildcard harness/worker/*.c)) \
	harness/process/channel.c harness/process/tree.c
WORKER_OBJECTS := $(WORKER_SOURCES:%.c=$(OBJ)/worker/%.o)
# The archive where there is one: a case then has fewer pages to map, and a Python that brings
# another libffi.so cannot get in our way.
FFI_LIBS := $(or $(filter /%,$(shell $(CC) -print-file-name=libffi_pic.a)),-lffi)
WORKER_LIBS := $(LEAN_LDFLAGS) -Wl,-rpath,'$$ORIGIN' -Wl,--exclude-libs,ALL $(FFI_LIBS)
WORKER_SCRIPTS := $(patsubst harness/python/%,$(PRIVATE)/python/%, \
	$(wildcard harness/python/*.py harness/python/*/*.py))

$(OBJ)/worker/%.o: PART_FLAGS := -I. -fPIC -fvisibility=hidden $(shell $(PKG_CONFIG) --cflags libffi)
$(OBJ)/worker/%.o: %.c
	mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(PRIVATE)/gpufault-worker: $(OBJ)/worker/harness/worker/main.o $(WORKER_OBJECTS) $(CORE)
	$(CC) $(LDFLAGS) -Wl,--export-dynamic-symbol=__lsan_is_turned_off -o $@ $^ $(WORKER_LIBS)

$(PRIVATE)/libgpufault-worker.so: $(WORKER_OBJECTS) $(CORE)
	$(CC) $(LDFLAGS) -shared -Wl,-z,defs -o $@ $^ $(WORKER_LIBS)

$(PRIVATE)/python/%.py: harness/python/%.py
	mkdir -p $(@D)
	cp $< $@

PRODUCTS += $(PRIVATE)/gpufault-worker $(PRIVATE)/libgpufault-worker.so $(WORKER_SCRIPTS)
