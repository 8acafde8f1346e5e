from checklib import expect, output

expect(output("bash", "greet.sh"), "good morning\n", "what greet.sh prints")
