# Follows docs/architecture.md word for word, in a copy of the checkout.

.PHONY: test-extending
test-extending:
	$(SUBMAKE) deps DEPS=test
	$(PYTEST) --timeout 900 tests/extending
