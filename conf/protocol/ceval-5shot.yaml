# @package _global_
# benchmark=ceval split=val shots=5 scoring=letter dtype=float32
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
  name: ceval
  data: null
  dataset: ceval
  hub:
    repo: ceval/ceval-exam
  encoding: utf-8
  columns: null
  answers: auto
  split: val
  subjects: null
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
  name: ceval-5shot
  open_keys: [benchmark.data, benchmark.encoding, benchmark.answers, benchmark.columns, sandbox.enforce, sandbox.concurrency]
  axes: {}
  model: {}
  covers:
    benchmark: ceval
    version: 1
    seed: 42
    items: 1346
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
    data: abdc43c770ac1b11
    subjects:
      accountant: {name: 注册会计师, items: 49, data: d70a396f31f9b02c}
      advanced_mathematics: {name: 高等数学, items: 19, data: 45a71b83b1facdae}
      art_studies: {name: 艺术学, items: 33, data: 5b8e0ad10fde14a9}
      basic_medicine: {name: 基础医学, items: 19, data: da83aac1b3065122}
      business_administration: {name: 工商管理, items: 33, data: 46554a82861f1a30}
      chinese_language_and_literature: {name: 中国语言文学, items: 23, data: 103f7a082c35b0bc}
      civil_servant: {name: 公务员, items: 47, data: 78b4959f0db5d597}
      clinical_medicine: {name: 临床医学, items: 22, data: c856d9f283882a20}
      college_chemistry: {name: 大学化学, items: 24, data: 121c7e76a13d1aca}
      college_economics: {name: 大学经济学, items: 55, data: 564ee55887fcc10c}
      college_physics: {name: 大学物理, items: 19, data: 13c4756e9ecd0a59}
      college_programming: {name: 大学编程, items: 37, data: f8464bad0bdea4af}
      computer_architecture: {name: 计算机组成, items: 21, data: 737acfbda0cff4b8}
      computer_network: {name: 计算机网络, items: 19, data: f905ac185c88833c}
      discrete_mathematics: {name: 离散数学, items: 16, data: b808faa764443d20}
      education_science: {name: 教育学, items: 29, data: 3bf60bcc83c80822}
      electrical_engineer: {name: 注册电气工程师, items: 37, data: e2fd7b733566cc9f}
      environmental_impact_assessment_engineer: {name: 环境影响评价工程师, items: 31, data: ac09caf56eafcd70}
      fire_engineer: {name: 注册消防工程师, items: 31, data: db5dbaddb8262332}
      high_school_biology: {name: 高中生物, items: 19, data: d3d1749b02dee9c7}
      high_school_chemistry: {name: 高中化学, items: 19, data: 2ff307108f82075b}
      high_school_chinese: {name: 高中语文, items: 19, data: 8d6d3eeac38f0fce}
      high_school_geography: {name: 高中地理, items: 19, data: d11394d2a7565ba8}
      high_school_history: {name: 高中历史, items: 20, data: 9d0a0b97395d3706}
      high_school_mathematics: {name: 高中数学, items: 18, data: 11edecae8bcc9dbf}
      high_school_physics: {name: 高中物理, items: 19, data: 9cef8fd63e709c0d}
      high_school_politics: {name: 高中政治, items: 19, data: 82051cc76e6158f5}
      ideological_and_moral_cultivation: {name: 思想道德修养与法律基础, items: 19, data: 993091e89d55a6d8}
      law: {name: 法学, items: 24, data: 7a91bc456350d379}
      legal_professional: {name: 法律职业资格, items: 23, data: 1a06394ae751cd2b}
      logic: {name: 逻辑学, items: 22, data: 173d9b8725ae85c1}
      mao_zedong_thought: {name: 毛泽东思想和中国特色社会主义理论体系概论, items: 24, data: 04e1104ecfa33631}
      marxism: {name: 马克思主义基本原理, items: 19, data: 2f6ff21072192cdb}
      metrology_engineer: {name: 注册计量师, items: 24, data: 668abc28befa0dae}
      middle_school_biology: {name: 初中生物, items: 21, data: e72991df1bbd3088}
      middle_school_chemistry: {name: 初中化学, items: 20, data: c8c376759fe328e8}
      middle_school_geography: {name: 初中地理, items: 12, data: 1965cf4c5c466dff}
      middle_school_history: {name: 初中历史, items: 22, data: faff953d20dda9fa}
      middle_school_mathematics: {name: 初中数学, items: 19, data: 719a22756cdfd19f}
      middle_school_physics: {name: 初中物理, items: 19, data: 77c0ce6f8ae99001}
      middle_school_politics: {name: 初中政治, items: 21, data: 05719b4b695f1188}
      modern_chinese_history: {name: 近代史纲要, items: 23, data: 4ee7bfbe748b009b}
      operating_system: {name: 操作系统, items: 19, data: 698ca1ba9f523814}
      physician: {name: 医师资格, items: 49, data: 3d5f8418a689a4b7}
      plant_protection: {name: 植物保护, items: 22, data: 99f5ec5375eabd2e}
      probability_and_statistics: {name: 概率统计, items: 18, data: ea346b5c412d42df}
      professional_tour_guide: {name: 导游资格, items: 29, data: dcbd986daaa53661}
      sports_science: {name: 体育学, items: 19, data: 6db088c12167a7e6}
      tax_accountant: {name: 税务师, items: 49, data: a943b08667b1692e}
      teacher_qualification: {name: 教师资格, items: 44, data: 83d08555b72391da}
      urban_and_rural_planner: {name: 注册城乡规划师, items: 46, data: 64b9d1d323f53b34}
      veterinary_medicine: {name: 兽医学, items: 23, data: b16b050c851dba65}
    examples:
      accountant: {ids: ["0", "1", "2", "3", "4"], data: 78f356e8d0fd79a6}
      advanced_mathematics: {ids: ["0", "1", "2", "3", "4"], data: 7b628985975bc036}
      art_studies: {ids: ["0", "1", "2", "3", "4"], data: 246c01abdc105adb}
      basic_medicine: {ids: ["0", "1", "2", "3", "4"], data: e419653feb1441b9}
      business_administration: {ids: ["0", "1", "2", "3", "4"], data: 2aa3cd446691df0c}
      chinese_language_and_literature: {ids: ["0", "1", "2", "3", "4"], data: 43fa0b8bae99e030}
      civil_servant: {ids: ["0", "1", "2", "3", "4"], data: 32f858a6489d8db8}
      clinical_medicine: {ids: ["0", "1", "2", "3", "4"], data: 062f3fa370616c85}
      college_chemistry: {ids: ["0", "1", "2", "3", "4"], data: d3e4ea46b5d408a6}
      college_economics: {ids: ["0", "1", "2", "3", "4"], data: 823f9b4907284c87}
      college_physics: {ids: ["0", "1", "2", "3", "4"], data: 964f66c773b6cbc5}
      college_programming: {ids: ["0", "1", "2", "3", "4"], data: f88f4835cc637632}
      computer_architecture: {ids: ["0", "1", "2", "3", "4"], data: a3477b79b2276d16}
      computer_network: {ids: ["0", "1", "2", "3", "4"], data: 88ae16a3eeb0d3ae}
      discrete_mathematics: {ids: ["0", "1", "2", "3", "4"], data: b0cea7df9c89c008}
      education_science: {ids: ["0", "1", "2", "3", "4"], data: 581090939b99ce67}
      electrical_engineer: {ids: ["0", "1", "2", "3", "4"], data: def5fea62124babb}
      environmental_impact_assessment_engineer: {ids: ["0", "1", "2", "3", "4"], data: beb86f5386c224e4}
      fire_engineer: {ids: ["0", "1", "2", "3", "4"], data: aff3e92e8dc5421a}
      high_school_biology: {ids: ["0", "1", "2", "3", "4"], data: 18b59adc51a115cd}
      high_school_chemistry: {ids: ["0", "1", "2", "3", "4"], data: 7de4e392aab430a7}
      high_school_chinese: {ids: ["0", "1", "2", "3", "4"], data: d3a1c1fcbdc61d65}
      high_school_geography: {ids: ["0", "1", "2", "3", "4"], data: 5efccb90102269a9}
      high_school_history: {ids: ["0", "1", "2", "3", "4"], data: a3aac9fbd0137a9f}
      high_school_mathematics: {ids: ["0", "1", "2", "3", "4"], data: 75fe72fe636b1133}
      high_school_physics: {ids: ["0", "1", "2", "3", "4"], data: dc986efb4f5a1630}
      high_school_politics: {ids: ["0", "1", "2", "3", "4"], data: ef245a52f1630eb5}
      ideological_and_moral_cultivation: {ids: ["0", "1", "2", "3", "4"], data: 80369c19bb9aa0fb}
      law: {ids: ["0", "1", "2", "3", "4"], data: 06f85309b2946b7c}
      legal_professional: {ids: ["0", "1", "2", "3", "4"], data: 9ae9e75d3ced4804}
      logic: {ids: ["0", "1", "2", "3", "4"], data: d1d0ba7ff2edabc1}
      mao_zedong_thought: {ids: ["0", "1", "2", "3", "4"], data: bd80c292ebe5d9f7}
      marxism: {ids: ["0", "1", "2", "3", "4"], data: 83a3797a1e610f56}
      metrology_engineer: {ids: ["0", "1", "2", "3", "4"], data: a3329c3f68a9173e}
      middle_school_biology: {ids: ["0", "1", "2", "3", "4"], data: 558fc8580ad66dde}
      middle_school_chemistry: {ids: ["0", "1", "2", "3", "4"], data: e525d79a1da744fe}
      middle_school_geography: {ids: ["0", "1", "2", "3", "4"], data: d23fb0785648e4f9}
      middle_school_history: {ids: ["0", "1", "2", "3", "4"], data: b1d661596fce282d}
      middle_school_mathematics: {ids: ["0", "1", "2", "3", "4"], data: ed808ab5e6767ed3}
      middle_school_physics: {ids: ["0", "1", "2", "3", "4"], data: 494e78266b768ab8}
      middle_school_politics: {ids: ["0", "1", "2", "3", "4"], data: 8af777863c4e3264}
      modern_chinese_history: {ids: ["0", "1", "2", "3", "4"], data: ccd189acaf34340b}
      operating_system: {ids: ["0", "1", "2", "3", "4"], data: 39aaf711ee185f6c}
      physician: {ids: ["0", "1", "2", "3", "4"], data: 62b055d1d476e33a}
      plant_protection: {ids: ["0", "1", "2", "3", "4"], data: bcf1a35ea74af70e}
      probability_and_statistics: {ids: ["0", "1", "2", "3", "4"], data: 6ab975e7cb97a575}
      professional_tour_guide: {ids: ["0", "1", "2", "3", "4"], data: c5ebc6bc738a5b86}
      sports_science: {ids: ["0", "1", "2", "3", "4"], data: 62be4c1571193467}
      tax_accountant: {ids: ["0", "1", "2", "3", "4"], data: be98f72df4c51603}
      teacher_qualification: {ids: ["0", "1", "2", "3", "4"], data: 805b599f971d8624}
      urban_and_rural_planner: {ids: ["0", "1", "2", "3", "4"], data: 3a52d0549e1fab6f}
      veterinary_medicine: {ids: ["0", "1", "2", "3", "4"], data: 204f7725972dec60}
  variants:
  - when: {}
    fingerprint: b2e239d0f44b3884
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
    benchmark.name: 6b25a9d2
    benchmark.data: 5f261241
    benchmark.dataset: 61736c74
    benchmark.hub.repo: 2549be5f
    benchmark.encoding: 28fcbcc1
    benchmark.columns: 464703af
    benchmark.answers: 363b5397
    benchmark.split: 3e99c3bf
    benchmark.subjects: ad841bf1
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
    protocol.name: 3f461601
    protocol.open_keys: ac811a11
    protocol.axes: 17f0936d
    protocol.model: "4795054e"
    protocol.covers.benchmark: 158ec222
    protocol.covers.version: d274ddfd
    protocol.covers.seed: 3ab2e8ba
    protocol.covers.items: 499a786e
    protocol.covers.split: 7b2ef868
    protocol.covers.scoring: b39f1e17
    protocol.covers.shots: 51eb754b
    protocol.covers.rotate: 5fa6dbb4
    protocol.covers.average: 16966c6f
    protocol.covers.prompt: 14724e1d
    protocol.covers.data: a6a85eec
    protocol.covers.subjects: 6fe95ea4
    protocol.covers.examples: 70298a9e
    protocol.variants: 9f025a6e
