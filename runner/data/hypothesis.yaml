# The default for `gate`. A file of your own changes the keys that it names.
max_drop_points: 0.5        # of the headline
max_group_drop_points: 2    # of any subject, category, level or HARD
