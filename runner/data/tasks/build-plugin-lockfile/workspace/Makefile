.DELETE_ON_ERROR:
plugins.lock: plugins.txt index.json lock.py
	python3 lock.py plugins.txt index.json > $@
