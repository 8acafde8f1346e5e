"""Does a model understand an idea, or only recite it?"""
