# @package _global_
# Half the memory; the last projection stays in float32
dtype: bfloat16
