# The README's first example. Its torch is a second one of several GB, so CI leaves it out.

.PHONY: test-readme
test-readme:
	$(SUBMAKE) deps DEPS=test
	$(SUBMAKE) all
	CACHE='$(CACHE)' scripts/make-env.sh tests/readme/readme.txt
	$(PYTEST) tests/readme
