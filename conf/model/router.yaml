# Several models as one: by category, after so many steps, and with a fallback
_target_: runner.models.router.Router
name: router
models: {}           # each model's config, under a label
default: ???
by_category: {}      # category: label
stronger: null       # takes over a conversation after after_steps replies
after_steps: 10
fallback: null       # answers when another times out, is rate-limited or is down
retries: 1           # before the fallback does
breaker_failures: 3  # in a row, after which a model is skipped
breaker_seconds: 60  # for this long
