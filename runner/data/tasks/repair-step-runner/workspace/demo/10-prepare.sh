echo "preparing"
