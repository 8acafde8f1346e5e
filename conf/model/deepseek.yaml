# DeepSeek, with DEEPSEEK_API_KEY
defaults: [openai, _self_]
provider:
  url: https://api.deepseek.com
  key_env: DEEPSEEK_API_KEY
  url_env: null
max_tokens: 8192
price_list: |  # from the catalogue of MLflow 3.19, with its dates
  name, input, output, cache_read, cache_write, date
  deepseek-chat, 0.28, 0.42, 0.028, -, 2026-04-24
  deepseek-reasoner, 0.28, 0.42, 0.028, -, 2026-04-24
  deepseek-v4-flash, 0.3, 1.2, 0.006, -, 2026-10-27
  deepseek-v4-pro, 1.32, 3.96, 0.044, -, 2026-10-27
