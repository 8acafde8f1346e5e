# CMMLU (Li et al., 2023): 67 Chinese subjects
defaults: [choices, _self_]
name: cmmlu
hub:
  repo: haonan-li/cmmlu
  archive: cmmlu_v1_0_1.zip
split: test  # CMMLU has no val
average: macro
default_shots: 5
prompt:
  header: "以下是关于{subject}的单项选择题，请直接给出正确答案的选项。\n\n"
  question: "题目：{question}\n"
  option: "{letter}. {text}\n"
  cue: "答案是："
  gap: ""
catalog: |
  subject, name, category, china_specific
  agronomy, 农学, Other, no
  anatomy, 解剖学, STEM, no
  ancient_chinese, 古汉语, Social Science, yes
  arts, 艺术学, Humanities, no
  astronomy, 天文学, STEM, no
  business_ethics, 商业伦理, Social Science, no
  chinese_civil_service_exam, 中国公务员考试, Social Science, yes
  chinese_driving_rule, 中国驾驶规则, Other, yes
  chinese_food_culture, 中国饮食文化, Social Science, yes
  chinese_foreign_policy, 中国外交政策, Social Science, yes
  chinese_history, 中国历史, Humanities, yes
  chinese_literature, 中国文学, Humanities, yes
  chinese_teacher_qualification, 中国教师资格, Social Science, yes
  clinical_knowledge, 临床知识, Other, no
  college_actuarial_science, 大学精算学, STEM, no
  college_education, 大学教育学, Social Science, no
  college_engineering_hydrology, 大学工程水文学, STEM, no
  college_law, 大学法律, Humanities, no
  college_mathematics, 大学数学, STEM, no
  college_medical_statistics, 大学医学统计, STEM, no
  college_medicine, 大学医学, Other, no
  computer_science, 计算机科学, STEM, no
  computer_security, 计算机安全, Other, no
  conceptual_physics, 概念物理学, STEM, no
  construction_project_management, 建设工程管理, Other, yes
  economics, 经济学, Social Science, no
  education, 教育学, Social Science, no
  electrical_engineering, 电气工程, STEM, no
  elementary_chinese, 小学语文, Social Science, yes
  elementary_commonsense, 小学常识, Other, yes
  elementary_information_and_technology, 小学信息技术, Other, no
  elementary_mathematics, 初等数学, STEM, no
  ethnology, 民族学, Social Science, yes
  food_science, 食品科学, Other, no
  genetics, 遗传学, STEM, no
  global_facts, 全球事实, Humanities, no
  high_school_biology, 高中生物, STEM, no
  high_school_chemistry, 高中化学, STEM, no
  high_school_geography, 高中地理, Social Science, no
  high_school_mathematics, 高中数学, STEM, no
  high_school_physics, 高中物理学, STEM, no
  high_school_politics, 高中政治, Social Science, yes
  human_sexuality, 人类性行为, Other, no
  international_law, 国际法学, Humanities, no
  journalism, 新闻学, Social Science, no
  jurisprudence, 法理学, Humanities, no
  legal_and_moral_basis, 法律与道德基础, Other, no
  logical, 逻辑学, Humanities, no
  machine_learning, 机器学习, STEM, no
  management, 管理学, Social Science, no
  marketing, 市场营销, Social Science, no
  marxist_theory, 马克思主义理论, Humanities, no
  modern_chinese, 现代汉语, Social Science, yes
  nutrition, 营养学, Other, no
  philosophy, 哲学, Humanities, no
  professional_accounting, 专业会计, Social Science, no
  professional_law, 专业法学, Humanities, no
  professional_medicine, 专业医学, Other, no
  professional_psychology, 专业心理学, Social Science, no
  public_relations, 公共关系, Social Science, no
  security_study, 安全研究, Social Science, no
  sociology, 社会学, Social Science, no
  sports_science, 体育学, Other, no
  traditional_chinese_medicine, 中医中药, Other, yes
  virology, 病毒学, STEM, no
  world_history, 世界历史, Humanities, no
  world_religions, 世界宗教, Humanities, no
