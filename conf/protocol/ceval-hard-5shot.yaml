# @package _global_
# benchmark=ceval-hard split=val shots=5 scoring=letter dtype=float32
# Made by `freeze`. An edited protocol is refused.
defaults:
- override /benchmark: null
- override /fewshot: null
- override /sandbox: null
shots: 5
seed: 42
limit: null
fewshot:
  _target_: runner.benchmarks.choice.examples.First
sandbox: null
judge: null
benchmark:
  _target_: runner.benchmarks.choice.benchmark.MultipleChoice
  name: ceval-hard
  data: null
  dataset: ceval
  hub:
    repo: ceval/ceval-exam
  encoding: utf-8
  columns: null
  answers: auto
  split: val
  subjects: [college_physics, college_chemistry, advanced_mathematics, probability_and_statistics, discrete_mathematics, high_school_mathematics, high_school_physics, high_school_chemistry]
  scoring: letter
  rotate: false
  average: macro
  default_shots: 5
  prompt:
    header: "以下是中国关于{subject}考试的单项选择题，请选出其中的正确答案。\n\n"
    question: "{question}\n"
    option: "{letter}. {text}\n"
    cue: 答案：
    gap: ''
    reasoning: "让我们一步一步思考，\n"
    first_step: "1."
    conclusion: "\n所以答案是{letter}。"
  catalog: |
    subject, name, category, level, hard
    computer_network, 计算机网络, STEM, college, no
    operating_system, 操作系统, STEM, college, no
    computer_architecture, 计算机组成, STEM, college, no
    college_programming, 大学编程, STEM, college, no
    college_physics, 大学物理, STEM, college, yes
    college_chemistry, 大学化学, STEM, college, yes
    advanced_mathematics, 高等数学, STEM, college, yes
    probability_and_statistics, 概率统计, STEM, college, yes
    discrete_mathematics, 离散数学, STEM, college, yes
    electrical_engineer, 注册电气工程师, STEM, professional, no
    metrology_engineer, 注册计量师, STEM, professional, no
    high_school_mathematics, 高中数学, STEM, high_school, yes
    high_school_physics, 高中物理, STEM, high_school, yes
    high_school_chemistry, 高中化学, STEM, high_school, yes
    high_school_biology, 高中生物, STEM, high_school, no
    middle_school_mathematics, 初中数学, STEM, middle_school, no
    middle_school_biology, 初中生物, STEM, middle_school, no
    middle_school_physics, 初中物理, STEM, middle_school, no
    middle_school_chemistry, 初中化学, STEM, middle_school, no
    veterinary_medicine, 兽医学, STEM, college, no
    college_economics, 大学经济学, Social Science, college, no
    business_administration, 工商管理, Social Science, college, no
    marxism, 马克思主义基本原理, Social Science, college, no
    mao_zedong_thought, 毛泽东思想和中国特色社会主义理论体系概论, Social Science, college, no
    education_science, 教育学, Social Science, college, no
    teacher_qualification, 教师资格, Social Science, professional, no
    high_school_politics, 高中政治, Social Science, high_school, no
    high_school_geography, 高中地理, Social Science, high_school, no
    middle_school_politics, 初中政治, Social Science, middle_school, no
    middle_school_geography, 初中地理, Social Science, middle_school, no
    modern_chinese_history, 近代史纲要, Humanities, college, no
    ideological_and_moral_cultivation, 思想道德修养与法律基础, Humanities, college, no
    logic, 逻辑学, Humanities, college, no
    law, 法学, Humanities, college, no
    chinese_language_and_literature, 中国语言文学, Humanities, college, no
    art_studies, 艺术学, Humanities, college, no
    professional_tour_guide, 导游资格, Humanities, professional, no
    legal_professional, 法律职业资格, Humanities, professional, no
    high_school_chinese, 高中语文, Humanities, high_school, no
    high_school_history, 高中历史, Humanities, high_school, no
    middle_school_history, 初中历史, Humanities, middle_school, no
    civil_servant, 公务员, Other, professional, no
    sports_science, 体育学, Other, college, no
    plant_protection, 植物保护, Other, college, no
    basic_medicine, 基础医学, Other, college, no
    clinical_medicine, 临床医学, Other, college, no
    urban_and_rural_planner, 注册城乡规划师, Other, professional, no
    accountant, 注册会计师, Other, professional, no
    fire_engineer, 注册消防工程师, Other, professional, no
    environmental_impact_assessment_engineer, 环境影响评价工程师, Other, professional, no
    tax_accountant, 税务师, Other, professional, no
    physician, 医师资格, Other, professional, no
  note: null
  shots: ${shots}
  fewshot: ${fewshot}
  seed: ${seed}
  limit: ${limit}
dtype: float32
protocol:
  format: 1
  name: ceval-hard-5shot
  open_keys: [benchmark.data, benchmark.encoding, benchmark.answers, benchmark.columns, sandbox.enforce, sandbox.concurrency]
  axes: {}
  model: {}
  covers:
    benchmark: ceval-hard
    version: 1
    seed: 42
    items: 152
    split: val
    scoring: letter
    shots: 5
    rotate: false
    average: macro
    prompt:
      header: "以下是中国关于{subject}考试的单项选择题，请选出其中的正确答案。\n\n"
      question: "{question}\n"
      option: "{letter}. {text}\n"
      cue: 答案：
      gap: ''
    data: 882fe96c8ae06b8b
    subjects:
      advanced_mathematics: {name: 高等数学, items: 19, data: 45a71b83b1facdae}
      college_chemistry: {name: 大学化学, items: 24, data: 121c7e76a13d1aca}
      college_physics: {name: 大学物理, items: 19, data: 13c4756e9ecd0a59}
      discrete_mathematics: {name: 离散数学, items: 16, data: b808faa764443d20}
      high_school_chemistry: {name: 高中化学, items: 19, data: 2ff307108f82075b}
      high_school_mathematics: {name: 高中数学, items: 18, data: 11edecae8bcc9dbf}
      high_school_physics: {name: 高中物理, items: 19, data: 9cef8fd63e709c0d}
      probability_and_statistics: {name: 概率统计, items: 18, data: ea346b5c412d42df}
    examples:
      advanced_mathematics: {ids: ["0", "1", "2", "3", "4"], data: 7b628985975bc036}
      college_chemistry: {ids: ["0", "1", "2", "3", "4"], data: d3e4ea46b5d408a6}
      college_physics: {ids: ["0", "1", "2", "3", "4"], data: 964f66c773b6cbc5}
      discrete_mathematics: {ids: ["0", "1", "2", "3", "4"], data: b0cea7df9c89c008}
      high_school_chemistry: {ids: ["0", "1", "2", "3", "4"], data: 7de4e392aab430a7}
      high_school_mathematics: {ids: ["0", "1", "2", "3", "4"], data: 75fe72fe636b1133}
      high_school_physics: {ids: ["0", "1", "2", "3", "4"], data: dc986efb4f5a1630}
      probability_and_statistics: {ids: ["0", "1", "2", "3", "4"], data: 6ab975e7cb97a575}
  variants:
  - when: {}
    fingerprint: 69ce8cfe5c79dd03
    covers: {}
  seals:
    defaults: c65ab3c5
    shots: 81fc1ca5
    seed: 33927c23
    limit: 8372a6a0
    fewshot._target_: 37b67af4
    sandbox: 496cfd5a
    judge: ca9cb3d5
    benchmark._target_: 62be0895
    benchmark.name: bd0eb16b
    benchmark.data: 5f261241
    benchmark.dataset: 61736c74
    benchmark.hub.repo: 2549be5f
    benchmark.encoding: 28fcbcc1
    benchmark.columns: 464703af
    benchmark.answers: 363b5397
    benchmark.split: 3e99c3bf
    benchmark.subjects: 43605f17
    benchmark.scoring: 1a1ee389
    benchmark.rotate: 4afbf10f
    benchmark.average: 11e3adba
    benchmark.default_shots: 665f665b
    benchmark.prompt.header: 5fcbfdf9
    benchmark.prompt.question: e8eca187
    benchmark.prompt.option: b24ddf89
    benchmark.prompt.cue: b98ecd71
    benchmark.prompt.gap: f928f2dc
    benchmark.prompt.reasoning: d1ea745a
    benchmark.prompt.first_step: 9cce926e
    benchmark.prompt.conclusion: 68168be7
    benchmark.catalog: 03a3baa3
    benchmark.note: cd2e460b
    benchmark.shots: 9804a535
    benchmark.fewshot: b7b4bb59
    benchmark.seed: f0cfaae1
    benchmark.limit: 66710a9a
    dtype: 54da484c
    protocol.format: ae8641aa
    protocol.name: 0fe7e2c4
    protocol.open_keys: ac811a11
    protocol.axes: 17f0936d
    protocol.model: "4795054e"
    protocol.covers.benchmark: 607a8335
    protocol.covers.version: d274ddfd
    protocol.covers.seed: 3ab2e8ba
    protocol.covers.items: "46878617"
    protocol.covers.split: 7b2ef868
    protocol.covers.scoring: b39f1e17
    protocol.covers.shots: 51eb754b
    protocol.covers.rotate: 5fa6dbb4
    protocol.covers.average: 16966c6f
    protocol.covers.prompt: 14724e1d
    protocol.covers.data: bc19f92b
    protocol.covers.subjects: 32b5191f
    protocol.covers.examples: d1375805
    protocol.variants: c41bae11
