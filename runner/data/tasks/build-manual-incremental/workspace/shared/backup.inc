Back up the data folder every night.
