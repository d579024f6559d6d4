# Widely used packages, at their latest releases, on every machine. docs/survey.md has what it found.

SURVEY_OUT := $(abspath $(BUILD))/survey

.PHONY: survey survey-refresh
survey:
	$(SUBMAKE) deps DEPS=test MORE='pciutils strace'
	$(SUBMAKE) all
	PATH="$(abspath $(BIN)):$$PATH" '$(CACHE)/venv/bin/python' tests/survey/survey.py \
		--cache '$(abspath $(CACHE))' --out '$(SURVEY_OUT)' $(if $(GPUS),--gpus '$(GPUS)') \
		$(if $(JOBS),--jobs '$(JOBS)') $(if $(TRIAGE_ONLY),--triage-only) $(PACKAGES)

survey-refresh:
	$(SUBMAKE) deps DEPS=test
	cd tests/survey/envs && for wanted in *.in; do \
		UV_CACHE_DIR='$(abspath $(CACHE))/uv' '$(abspath $(CACHE))/venv/bin/uv' pip compile -q \
			--upgrade --no-header --no-annotate --python-version 3.11 --excludes unused.excludes \
			"$$wanted" -o "$${wanted%.in}.txt" || exit; \
	done
