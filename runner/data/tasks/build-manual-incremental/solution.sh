cat > Makefile <<'EOF'
EDITION = community
MANUALS = $(patsubst pages/%,out/%,$(wildcard pages/*.txt))

.PHONY: all FORCE
all: $(MANUALS)

out/settings: FORCE
	@mkdir -p out
	@{ echo '$(EDITION)'; find brand -type f | sort; } > $@.new
	@if [ -f $@ ] && [ "$$(cat $@)" = "$$(cat $@.new)" ]; then rm $@.new; else mv $@.new $@; fi

out/%.txt: pages/%.txt product.vars out/settings
	python3 tools/stitch.py --strict --no-local -I shared -I brand -V product.vars --set edition=$(EDITION) \
	  --depfile $@.d --dep-target $@ --dep-phony -o $@.tmp $<
	mv $@.tmp $@

-include $(MANUALS:=.d)
EOF
make
