import json
import os

from common import files, text

catalog = {}
for path in files("locales", ".json"):
    for key, value in json.loads(text(path)).items():
        catalog[path[len("locales/") : -len(".json")] + ":" + key] = value
if os.path.exists("overrides.json"):
    catalog.update(json.loads(text("overrides.json")))
print(json.dumps(catalog, sort_keys=True))
