# Each way in which a shared start could change a marked test's result.

.PHONY: test-warm-pytest
test-warm-pytest: frameworks-env
	$(SUBMAKE) all
	$(PYTEST) tests/warm_pytest
