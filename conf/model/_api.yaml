base_url: null     # null is the provider's
api_key_env: null  # the variable that holds the key; null is the provider's, at its own address only
revision: null     # your name for the weights behind a self-hosted endpoint
concurrency: 16
timeout: 600       # seconds for one call
retries: 12
max_wait: 60       # the longest pause between tries, and the longest outage to sit out
extra_body: {}
price:             # USD for a million tokens; null looks the name up in price_list
  input: null
  output: null
  cache_read: null
  cache_write: null
