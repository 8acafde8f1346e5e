# @package _global_
# bfloat16 on a GPU that has it, float16 on other GPUs, float32 on a CPU
dtype: auto
