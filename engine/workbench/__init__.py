"""The workbench: tries, which are real trainings in memory, and what is said and drawn of them."""
