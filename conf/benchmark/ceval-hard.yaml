# C-Eval HARD: the eight subjects that need the most reasoning
defaults: [ceval, _self_]
name: ceval-hard
subjects:
  - college_physics
  - college_chemistry
  - advanced_mathematics
  - probability_and_statistics
  - discrete_mathematics
  - high_school_mathematics
  - high_school_physics
  - high_school_chemistry
