# @package _global_
# Half the memory, for GPUs without bfloat16; some models overflow in it
dtype: float16
