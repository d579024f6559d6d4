# Holds the fakes against large programs of other people that work without a GPU.

PEER_DRIVER := $(CACHE)/tools/libcuda-595.45

.PHONY: test-peers
test-peers:
	$(SUBMAKE) deps DEPS=test MORE=clang-tools-19
	[ -d '$(PEER_DRIVER)' ] || micromamba create -qy -c conda-forge --no-deps -p '$(PEER_DRIVER)' \
		cuda-compat-impl=595.45.04
	$(SUBMAKE) all
	PEER_DRIVER='$(PEER_DRIVER)/cuda-compat/libcuda.so.1' $(PYTEST) -n auto tests/peers
