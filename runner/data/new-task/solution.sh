sed -i 's/sum(numbers) \/ len(numbers)/& if numbers else None/' stats.py
