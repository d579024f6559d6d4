# --compute, on the frameworks' torch.

# Its argument extends PYTHONPATH.
COMPUTE_PYTEST = HF_HUB_DISABLE_TELEMETRY=1 NCCL_SOCKET_IFNAME=lo BUILD='$(abspath $(BUILD))' \
	CACHE='$(CACHE)' PYTHONPATH='$(abspath tests/support)'$(1) \
	$(BIN)/gpufault run --compute --gpu h100:count=2 -- \
	'$(FRAMEWORKS_PYTHON)' -m pytest -c /dev/null -p no:cacheprovider -q --rootdir tests/compute \
	--confcutdir tests

.PHONY: test-compute
test-compute: frameworks-env
	$(SUBMAKE) all
	$(BIN)/gpufault test --no-skip --python '$(FRAMEWORKS_PYTHON)' \
		--report '$(or $(TEST_RESULTS),$(BUILD))/compute' scenarios/compute
	$(call COMPUTE_PYTEST) --ignore tests/compute/slow tests/compute

.PHONY: test-compute-slow
test-compute-slow: frameworks-env
	$(SUBMAKE) all
	CACHE='$(CACHE)' scripts/make-env.sh tests/vendor/compute/projects.txt
	$(PYTEST) tests/vendor/compute/suites.py
	$(call COMPUTE_PYTEST,:"$$(echo '$(CACHE)'/envs/projects/lib/*/site-packages)") tests/compute/slow
