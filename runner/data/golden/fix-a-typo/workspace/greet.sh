ehco "good morning"
