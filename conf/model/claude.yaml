# Claude, by model.name or ANTHROPIC_MODEL, with ANTHROPIC_API_KEY
defaults: [_api, _self_]
_target_: runner.models.api.claude.Claude
name: ${oc.env:ANTHROPIC_MODEL,""}
provider:
  url: https://api.anthropic.com
  key_env: ANTHROPIC_API_KEY
  url_env: ANTHROPIC_BASE_URL
max_tokens: 16000  # thinking counts toward it
thinking: null     # adaptive, disabled or a number of tokens; null is the model's default
effort: null
cache: true
price_list: |  # from the catalogue of MLflow 3.19, with its dates
  name, input, output, cache_read, cache_write, date
  claude-fable-5, 10, 50, 1, 12.5, 2026-12-10
  claude-fable-5-1, 10, 50, 0.25, 12.5, 2026-12-10
  claude-fable-5-2, 8, 40, 0.2, 10, 2026-12-10
  claude-haiku-4-5, 1, 5, 0.1, 1.25, 2026-12-10
  claude-haiku-4-5-20251001, 1, 5, 0.1, 1.25, 2026-12-10
  claude-haiku-5-5, 0.1, 0.5, 0.01, 0.125, 2026-12-10
  claude-opus-4-5, 5, 25, 0.5, 6.25, 2026-12-10
  claude-opus-4-6, 5, 25, 0.5, 6.25, 2026-12-10
  claude-opus-4-7, 5, 25, 0.5, 6.25, 2026-12-10
  claude-opus-4-8, 5, 25, 0.5, 6.25, 2026-12-10
  claude-opus-5, 5, 25, 0.5, 6.25, 2026-12-10
  claude-opus-5-5, 4, 20, 0.2, 5, 2026-12-10
  claude-sonnet-4-6, 3, 15, 0.3, 3.75, 2026-12-10
  claude-sonnet-5, 2, 10, 0.2, 2.5, 2026-12-10
  claude-sonnet-5-5, 2, 10, 0.1, 2.5, 2026-12-10
