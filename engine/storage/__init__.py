"""A run on disk: its files, the bin, archives, import and export."""
