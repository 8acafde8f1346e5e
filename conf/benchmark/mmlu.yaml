# MMLU (Hendrycks et al., 2021): 57 English subjects; published figures use benchmark.split=test
defaults: [choices, _self_]
name: mmlu
hub:
  repo: cais/mmlu
columns: [question, A, B, C, D, answer]
average: micro
default_shots: 5
prompt:
  header: "The following are multiple choice questions (with answers) about {subject}.\n\n"
  question: "{question}\n"
  option: "{letter}. {text}\n"
  cue: "Answer:"
  gap: " "
catalog: |
  subject, name, category
  abstract_algebra, abstract algebra, STEM
  anatomy, anatomy, Other
  astronomy, astronomy, STEM
  business_ethics, business ethics, Other
  clinical_knowledge, clinical knowledge, Other
  college_biology, college biology, STEM
  college_chemistry, college chemistry, STEM
  college_computer_science, college computer science, STEM
  college_mathematics, college mathematics, STEM
  college_medicine, college medicine, Other
  college_physics, college physics, STEM
  computer_security, computer security, STEM
  conceptual_physics, conceptual physics, STEM
  econometrics, econometrics, Social Sciences
  electrical_engineering, electrical engineering, STEM
  elementary_mathematics, elementary mathematics, STEM
  formal_logic, formal logic, Humanities
  global_facts, global facts, Other
  high_school_biology, high school biology, STEM
  high_school_chemistry, high school chemistry, STEM
  high_school_computer_science, high school computer science, STEM
  high_school_european_history, high school european history, Humanities
  high_school_geography, high school geography, Social Sciences
  high_school_government_and_politics, high school government and politics, Social Sciences
  high_school_macroeconomics, high school macroeconomics, Social Sciences
  high_school_mathematics, high school mathematics, STEM
  high_school_microeconomics, high school microeconomics, Social Sciences
  high_school_physics, high school physics, STEM
  high_school_psychology, high school psychology, Social Sciences
  high_school_statistics, high school statistics, STEM
  high_school_us_history, high school us history, Humanities
  high_school_world_history, high school world history, Humanities
  human_aging, human aging, Other
  human_sexuality, human sexuality, Social Sciences
  international_law, international law, Humanities
  jurisprudence, jurisprudence, Humanities
  logical_fallacies, logical fallacies, Humanities
  machine_learning, machine learning, STEM
  management, management, Other
  marketing, marketing, Other
  medical_genetics, medical genetics, Other
  miscellaneous, miscellaneous, Other
  moral_disputes, moral disputes, Humanities
  moral_scenarios, moral scenarios, Humanities
  nutrition, nutrition, Other
  philosophy, philosophy, Humanities
  prehistory, prehistory, Humanities
  professional_accounting, professional accounting, Other
  professional_law, professional law, Humanities
  professional_medicine, professional medicine, Other
  professional_psychology, professional psychology, Social Sciences
  public_relations, public relations, Social Sciences
  security_studies, security studies, Social Sciences
  sociology, sociology, Social Sciences
  us_foreign_policy, us foreign policy, Social Sciences
  virology, virology, Other
  world_religions, world religions, Humanities
