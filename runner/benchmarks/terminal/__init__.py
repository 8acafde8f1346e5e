"""Real work in a shell: tasks, the agent, and marking that is hard to fool."""
