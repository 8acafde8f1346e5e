VERSION = 3.8.0
NAME = kiosk-$(VERSION)

.PHONY: release
release:
	mkdir -p out
	python3 tools/pack.py -o out/$(NAME).tar.gz -p $(NAME) -x '*.log' -x cache -x .DS_Store app
