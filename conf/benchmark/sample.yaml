# A model-written demonstration in C-Eval's layout: 48 questions, no download
defaults: [ceval, _self_]
name: sample
dataset: sample
hub: null
note: A model-written demonstration, too small to rank models. It is not C-Eval.
catalog: |
  subject, name, category, level
  computing_basics, 计算机基础, STEM, college
  school_mathematics, 中学数学, STEM, middle_school
  economics_basics, 经济学基础, Social Science, college
  chinese_language, 汉语知识, Humanities, middle_school
