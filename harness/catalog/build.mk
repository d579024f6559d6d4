# The catalog's YAML is compiled in as text, and a file is parsed only when it is asked for.

CATALOG_FOLDERS := $(addprefix harness/catalog/,nvidia amd edge faults)
CATALOG_FILES := $(foreach folder,$(CATALOG_FOLDERS),$(sort $(wildcard $(folder)/*.yaml)))

$(GEN)/catalog.inc: harness/catalog/embed.awk $(CATALOG_FILES) $(CATALOG_FOLDERS)
	mkdir -p $(@D)
	awk -f $< $(CATALOG_FILES) > $@

$(OBJ)/harness/machine/catalog.o: $(GEN)/catalog.inc

$(GEN)/products.inc: harness/catalog/embed.awk harness/catalog/products.tsv
	mkdir -p $(@D)
	awk -f $^ > $@

$(OBJ)/harness/machine/products.o: $(GEN)/products.inc
