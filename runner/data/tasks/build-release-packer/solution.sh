sed -i '$d' Makefile
cat >> Makefile <<'EOF'
	python3 tools/pack.py create --output out/$(NAME).tar.gz --prefix $(NAME)/ --hidden --compress gz \
	  $(foreach p,*.log cache .DS_Store,--exclude '**/$(p)' --exclude '**/$(p)/**') app
EOF
