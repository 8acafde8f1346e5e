# @package _global_
# The reference precision
dtype: float32
