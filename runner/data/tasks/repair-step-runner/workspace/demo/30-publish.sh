echo "the registry is busy" >&2
exit 75
