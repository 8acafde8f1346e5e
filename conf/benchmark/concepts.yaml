# Does the model understand an idea, or only recite it? 20 concepts, or your own; add judge=
_target_: runner.benchmarks.concepts.benchmark.Concepts
name: concepts
data: null      # a YAML or JSON file, or a folder of them
language: null  # zh or en; null is Chinese for our cases, and the language of your own
concepts: null  # only these ids
scoring: auto   # for the yes-or-no questions: letter or generate
weights:
  grasp: 0.35
  boundary: 0.25
  transfer: 0.25
  compose: 0.15
judge: ${oc.select:judge,null}
seed: ${seed}
limit: ${limit}
