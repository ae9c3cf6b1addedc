"""Runs: what one is, how it is stored, and the background jobs that make one."""
