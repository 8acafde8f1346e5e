# Qwen on Alibaba's DashScope (mainland China), with DASHSCOPE_API_KEY
defaults: [openai, _self_]
provider:
  url: https://dashscope.aliyuncs.com/compatible-mode/v1
  key_env: DASHSCOPE_API_KEY
  url_env: null
extra_body:
  enable_thinking: false  # some models refuse to think unless the reply is streamed
price_list: null  # they differ by region and by the length of the prompt
