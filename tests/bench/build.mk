# Each script prints ratios that it measures within one run. `make bench BENCH=NAME` runs one.

BENCH ?= $(basename $(notdir $(wildcard tests/bench/*.py)))

.PHONY: bench
bench:
	$(SUBMAKE) deps DEPS=test MORE='libfiu-dev fiu-utils'
	$(SUBMAKE) test-products
	for name in $(BENCH); do \
		LD_LIBRARY_PATH="$(NVRTC_PATH)" BUILD='$(abspath $(BUILD))' CACHE='$(CACHE)' \
			CUDA_INCLUDE='$(CUDA_INCLUDE)' '$(CACHE)/venv/bin/python' tests/bench/$$name.py || exit; \
	done
