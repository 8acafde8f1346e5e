# C-Eval under lm-evaluation-harness's prompt and average
defaults: [ceval, _self_]
name: ceval-lm-eval
average: micro
prompt:
  header: "以下是中国关于{subject}的单项选择题，请选出其中的正确答案。\n\n"
  gap: " "
