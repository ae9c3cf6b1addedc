"""The public demo: a classroom with no passphrase, no teacher, no sharing and no lasting data."""
