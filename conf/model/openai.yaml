# OpenAI with OPENAI_API_KEY, or any compatible server at model.base_url
defaults: [_api, _self_]
_target_: runner.models.api.openai.OpenAI
name: ???
provider:
  url: https://api.openai.com/v1
  key_env: OPENAI_API_KEY
  url_env: OPENAI_BASE_URL
max_tokens: 4096   # thinking counts toward it
temperature: 0     # not sent to OpenAI's reasoning models, which refuse it
effort: null
price_list: |  # from the catalogue of MLflow 3.19, with its dates
  name, input, output, cache_read, cache_write, date
  gpt-4.1, 2, 8, 0.5, -, 2026-11-03
  gpt-4.1-mini, 0.4, 1.6, 0.1, -, 2026-11-03
  gpt-4.1-nano, 0.1, 0.4, 0.025, -, 2026-08-12
  gpt-4o-mini, 0.15, 0.6, 0.075, -, 2026-11-03
  gpt-5, 1.25, 10, 0.125, -, 2026-10-29
  gpt-5-mini, 0.25, 2, 0.025, -, 2026-10-29
  gpt-5-nano, 0.05, 0.4, 0.005, -, 2026-10-29
  gpt-5.1, 1.25, 10, 0.125, -, 2026-10-27
  gpt-5.2, 1.75, 14, 0.175, -, 2026-10-27
  gpt-5.4-mini, 0.75, 4.5, 0.075, -, 2026-10-27
  gpt-5.4-nano, 0.2, 1.25, 0.02, -, 2026-10-27
