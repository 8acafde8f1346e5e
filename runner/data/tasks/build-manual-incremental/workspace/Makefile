EDITION = community
MANUALS = $(patsubst pages/%,out/%,$(wildcard pages/*.txt))

.PHONY: all
all: $(MANUALS)

out/%.txt: pages/%.txt
	@mkdir -p out
	python3 tools/stitch.py -I brand -I shared -V product.vars -D edition=$(EDITION) -M $@.d $< $@

-include $(MANUALS:=.d)
