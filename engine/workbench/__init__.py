"""The workbench: short trainings in memory, which show what a setting does while its slider is still in view."""
