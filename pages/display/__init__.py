"""Putting text, tables, charts and progress on a page."""
