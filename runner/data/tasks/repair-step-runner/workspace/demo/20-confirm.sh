read -r answer || answer=yes
echo "confirmed: $answer"
