# Each folder is a release, named by its commit: what it was given, and what it wrote.

.PHONY: record-release
record-release:
	$(if $(COMMIT),,$(error name the release, as in COMMIT=716e299))
	$(SUBMAKE) deps DEPS=test
	LD_LIBRARY_PATH="$(NVRTC_PATH)" CACHE='$(CACHE)' PYTHONPATH=tests/support \
		'$(CACHE)/venv/bin/python' tests/releases/record.py '$(COMMIT)'
