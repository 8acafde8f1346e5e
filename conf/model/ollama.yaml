# Ollama on this machine
defaults: [openai, _self_]
provider:
  url: http://localhost:11434/v1
  key_env: null
  url_env: null
  self_hosted: true
concurrency: 4
price_list: null
