gen/messages.py: schema/meter.wire tools/wiregen.py
	mkdir -p gen
	python3 tools/wiregen.py schema/meter.wire gen/messages.py

.PHONY: test
test: gen/messages.py
	python3 -m unittest discover -s tests
