# Your own multiple-choice questions, from benchmark.data
_target_: runner.benchmarks.choice.benchmark.MultipleChoice
name: choices
data: null          # a file, folder or zip
dataset: null       # its folder under $RUNNER_DATA; null is the name
hub: null
encoding: utf-8
columns: null       # for files without a header row
answers: auto       # how answers are written: letter, text, from0 or from1
split: val
subjects: null
scoring: auto
rotate: false
average: micro
default_shots: 0
prompt:             # null takes Chinese or English wording, as the questions do
  header: null
  question: null
  option: null
  cue: null
  gap: null
  reasoning: null
  first_step: null
  conclusion: null
catalog: null       # a table of the subjects: names and groups
note: null          # shown with every result
shots: ${shots}
fewshot: ${fewshot}
seed: ${seed}
limit: ${limit}
