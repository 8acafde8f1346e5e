# C-Eval (Huang et al., 2023): 52 Chinese subjects, under the official prompt
defaults: [choices, _self_]
name: ceval
dataset: ceval
hub:
  repo: ceval/ceval-exam
average: macro
default_shots: 5
prompt:
  header: "以下是中国关于{subject}考试的单项选择题，请选出其中的正确答案。\n\n"
  question: "{question}\n"
  option: "{letter}. {text}\n"
  cue: "答案："
  gap: ""
# Names, categories and HARD are the authors'; levels are inferred from the names.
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
