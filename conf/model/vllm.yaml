# A vLLM server on this machine
defaults: [openai, _self_]
provider:
  url: http://localhost:8000/v1
  key_env: VLLM_API_KEY
  url_env: null
  self_hosted: true
concurrency: 64
price_list: null
