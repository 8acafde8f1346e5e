echo "announced"
