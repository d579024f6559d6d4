# Code with planted bugs, which proves that the harness can fail. It is compiled against NVIDIA's
# headers, and linked against the fake only because a real libcudart may not be installed.

SUBJECTS := $(BUILD)/tests/subjects
SUBJECT_RUNTIME := $(PRIVATE)/libcudart.so.13
SUBJECT_COMPILE = $(CC) $(BASE_FLAGS) $(WARNINGS) -O1 -g -isystem $(CUDA_INCLUDE) \
	-Wl,--as-needed,--allow-shlib-undefined,-rpath-link,$(PRIVATE)

$(SUBJECTS)/lib%.so: tests/subjects/%.c $(SUBJECT_RUNTIME)
	mkdir -p $(@D)
	$(SUBJECT_COMPILE) -shared -fPIC -o $@ $^ -pthread

$(SUBJECTS)/planted-fixed: SUBJECT_FLAGS := -DIS_FIXED
$(SUBJECTS)/planted $(SUBJECTS)/planted-fixed: tests/subjects/planted.c $(SUBJECT_RUNTIME)
	mkdir -p $(@D)
	$(SUBJECT_COMPILE) $(SUBJECT_FLAGS) -o $@ $^

TEST_PRODUCTS += $(addprefix $(SUBJECTS)/,libpredicates.so libtypes.so libeager.so planted planted-fixed)

$(SUBJECTS)/forks: tests/subjects/forks.c
	mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(WARNINGS) -O2 -Wl,-z,now -o $@ $<

TEST_PRODUCTS += $(SUBJECTS)/forks

$(SUBJECTS)/fragile $(SUBJECTS)/fallback $(SUBJECTS)/picky: $(SUBJECTS)/%: tests/subjects/%.c $(SUBJECT_RUNTIME)
	mkdir -p $(@D)
	$(SUBJECT_COMPILE) -O0 -o $@ $^ -pthread

TEST_PRODUCTS += $(SUBJECTS)/fragile $(SUBJECTS)/fallback $(SUBJECTS)/picky
