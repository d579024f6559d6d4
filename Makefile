# Builds into $(BUILD), laid out as it is installed. Each part keeps its rules in its build.mk.

VERSION := $(shell cat VERSION)
BUILD ?= build
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/gpufault
PKG_CONFIG ?= pkg-config
NM ?= nm
CFLAGS ?= -O2 -g

BIN := $(BUILD)/bin
LIB := $(BUILD)/lib
PRIVATE := $(LIB)/gpufault
OBJ := $(BUILD)/obj
GEN := $(BUILD)/gen

WARNINGS := -Wall -Wextra $(if $(WERROR),-Werror)
BASE_FLAGS := -std=gnu11 -D_GNU_SOURCE -DGPUFAULT_VERSION='"$(VERSION)"'
# SANITIZE=address,undefined: parts add $(SANITIZER) where a sanitizer runtime can be loaded.
SANITIZER := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
CUDA_INCLUDE ?= $(patsubst %/cuda_runtime_api.h,%,$(firstword $(wildcard $(addsuffix \
	/cuda_runtime_api.h,$(CUDA_HOME:%=%/include) /usr/local/cuda/include /usr/include \
	$(CACHE)/cuda/include))))

# $(call objects,SOURCES). A part sets PART_FLAGS on its objects.
objects = $(patsubst %.c,$(OBJ)/%.o,$(1))
COMPILE = $(CC) $(BASE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(PART_FLAGS) -MMD -MP
# $(call pytest_on,BUILD) runs tests on another build.
pytest_on = BUILD="$(abspath $(1))" CACHE='$(CACHE)' CUDA_INCLUDE='$(CUDA_INCLUDE)' \
	'$(CACHE)/venv/bin/python' -m pytest
PYTEST = $(call pytest_on,$(BUILD))
ifndef V
.SILENT:
endif
.DELETE_ON_ERROR:
.SECONDARY:
.DEFAULT_GOAL := all

$(OBJ)/%.o: %.c
	mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# Parts add what `make` builds to PRODUCTS, and what only tests need to TEST_PRODUCTS.
PRODUCTS :=
TEST_PRODUCTS :=
include $(wildcard src/build.mk shims/build.mk shims/*/build.mk harness/build.mk \
	harness/*/build.mk reports/build.mk scenarios/build.mk tests/build.mk tests/*/build.mk packaging/build.mk)

.PHONY: all deps test-products test test-all lint clean
all: $(PRODUCTS)
test-products: all $(TEST_PRODUCTS)

deps:
	CACHE='$(CACHE)' scripts/install-deps.sh $(or $(DEPS),build) $(MORE)

test:
	$(MAKE) --no-print-directory deps DEPS=test
	$(MAKE) --no-print-directory -j$$(nproc) test-products
	$(PYTEST) -n auto $(or $(TESTS),tests)

# The slow checks that .ci/run leaves out, one after another, and each even if an earlier one fails.
SLOW_CHECKS := test-extending test-warm-pytest test-vendor test-compute-slow check-all-tables test-pip-git test-readme test-peers test-incidents mutation stress fuzz
test-all:
	$(MAKE) --no-print-directory -k -j1 $(SLOW_CHECKS)

lint:
	BUILD='$(BUILD)' CACHE='$(CACHE)' CUDA_INCLUDE='$(CUDA_INCLUDE)' scripts/lint.sh $(FILES)

clean:
	rm -rf $(BUILD) reports/out

-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)
