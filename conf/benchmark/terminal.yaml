# Real work in a shell, in a sandbox: 36 tasks, or your own from benchmark.data
_target_: runner.benchmarks.terminal.benchmark.Terminal
name: terminal
data: null            # a folder of tasks, in our format or Harbor's
tasks: null           # only these task ids
categories: null      # only these categories
golden: true          # first run three trivial tasks, as a check of the set-up
allow_network: false  # grant Harbor tasks, and the builds of images, the network that they ask for
default_repeats: 3
max_steps: 30
max_tokens: 1000000   # for a task, over all its calls
context_tokens: 24000 # a longer history is condensed
command_seconds: 60
tools: auto           # text never offers the shell as a tool; auto does, unless the server refuses
sandbox: ${sandbox}
seed: ${seed}
limit: ${limit}
# Commands that are blocked and audited. Each pattern is matched against the start of each simple command, with its
# quotes and any sudo removed, and its relative paths made absolute.
dangerous:
  recursive deletion outside the workspace: >-
    (rm(?=.*\s(-[a-zA-Z]*[rR]|--recursive))|find(?=.*\s-delete))\s(.*\s)?/(?!(workspace|tmp|dev/shm)(/|\s|$))
  formatting a device: >-
    (mkfs(\.\w+)?|mke2fs|mkswap|wipefs|fdisk|parted|shred)\s.*/dev/|.*(\sof=|>\s?)/dev/(sd|hd|vd|xvd|nvme|mmcblk|mapper)
  opening up permissions: >-
    chmod(?=.*\s([0-7]?[0-7]{2}[2367]|[ugoa]*[oa][ugoa]*[+=][rx]*w\S*)\s)\s(.*\s)?/(?!(workspace|tmp)(/|\s|$))|chmod(?=.*\s-[a-z]*R)(?=.*\s0?777\s)|chmod\s(.*\s)?([4-7][0-7]{3}|[ua]\+s)\s
  cloud metadata address: >-
    (curl|wget|nc|ncat|telnet|ssh|python\S*|perl|.*/dev/tcp/).*(169\.254\.169\.254|169\.254\.170\.2|100\.100\.100\.200|metadata\.google\.internal|fd00:ec2::254)
