from .core import allow, configure, exempt, reset, retry_after, stats
