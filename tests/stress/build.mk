# Proof under sanitizers and under load.

.PHONY: test-sanitizers stress
# The fakes load into programs that have no ASan runtime, so the whole suite has them under UBSan
# only, which lets them dereference a null handle as the real libraries do. The manual links its
# examples without ASan, and is left out. Then programs built with ASan, and with TSan, check fakes that are built to match.
test-sanitizers:
	$(MAKE) --no-print-directory BUILD='$(BUILD)/sanitized' SANITIZE=address,undefined \
		SHIM_SANITIZER='-fsanitize=undefined -fno-sanitize=null -fsanitize-undefined-trap-on-error' \
		TESTS='tests --ignore tests/test_docs.py' test
	for kind in address thread; do \
		$(SUBMAKE) BUILD="$(BUILD)/$$kind" SHIM_SANITIZER=-fsanitize=$$kind all && \
		BUILD="$(abspath $(BUILD))/$$kind" CUDA_INCLUDE='$(CUDA_INCLUDE)' CHECKS_SANITIZER=$$kind \
			'$(CACHE)/venv/bin/python' -m pytest -n auto tests/test_fakes.py -k test_cuda_ || exit; \
	done

ROUNDS ?= 50
stress:
	$(SUBMAKE) deps DEPS=demo
	$(SUBMAKE) all
	LD_LIBRARY_PATH="$(NVRTC_PATH)" BUILD='$(abspath $(BUILD))' \
		python3 tests/stress/repeat.py $(ROUNDS) $(DEMO_SCENARIOS)
