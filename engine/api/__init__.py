"""The documented functions, by topic. The command line is built on them too."""
