# The public bug reports of scenarios/incidents, each in an environment with the affected release.
# NAME.txt is locked from NAME.in by the command on that file's first line.

INCIDENT_ENVS := $(wildcard tests/incidents/*.txt tests/frameworks/*.txt)
INCIDENT_OUT := $(abspath $(BUILD))/incidents

# HOME keeps the packages' compile caches apart from the user's own.
.PHONY: test-incidents
test-incidents:
	$(SUBMAKE) deps DEPS=test
	$(SUBMAKE) all
	CACHE='$(CACHE)' scripts/make-env.sh $(INCIDENT_ENVS)
	mkdir -p '$(INCIDENT_OUT)/home'
	HOME='$(INCIDENT_OUT)/home' ENVS='$(abspath $(CACHE))/envs' $(BIN)/gpufault test --no-skip \
		--timeout 300 --report '$(INCIDENT_OUT)/report' $(or $(TESTS),scenarios/incidents)
	$(if $(TESTS),,$(PYTEST) tests/incidents)
