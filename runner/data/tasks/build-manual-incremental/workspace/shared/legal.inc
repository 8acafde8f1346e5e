Provided as is.
