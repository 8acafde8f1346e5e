# Any transformers causal model; model=<hub id or folder> is short for this
_target_: runner.models.local.model.LocalModel
name: ???
revision: null
dtype: ${dtype}
seed: ${seed}
device: auto
device_map: null       # auto spreads the weights over devices, through accelerate
chat_template: false
thinking: false        # for templates that can switch it
max_tokens: null       # in a reply; null is what the benchmark needs
context_length: null   # null is the model's own
token_budget: null     # tokens in one forward pass; null suits the device
concurrency: 4096      # requests that the engine looks at together
trust_remote_code: false
