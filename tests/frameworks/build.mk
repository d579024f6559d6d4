# The real frameworks, in an environment of several GB that is kept in $(CACHE).

FRAMEWORKS_PYTHON := $(CACHE)/envs/torch/bin/python

.PHONY: frameworks-env test-frameworks
frameworks-env:
	$(SUBMAKE) deps DEPS=test
	CACHE='$(CACHE)' scripts/make-env.sh tests/frameworks/torch.txt

test-frameworks: frameworks-env
	$(SUBMAKE) all
	$(BIN)/gpufault test --no-skip --python '$(FRAMEWORKS_PYTHON)' \
		--report '$(or $(TEST_RESULTS),$(BUILD))/frameworks' scenarios/frameworks
	PATH="$(abspath $(BIN)):$$PATH" BUILD='$(abspath $(BUILD))' CACHE='$(CACHE)' \
		PYTHONPATH='$(abspath packaging/python):$(abspath tests/support)' \
		'$(FRAMEWORKS_PYTHON)' -m pytest -p gpufault.plugin -c /dev/null -p no:cacheprovider -q \
		--rootdir tests/frameworks tests/frameworks
