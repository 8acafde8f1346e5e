"""From the command line to built parts."""
