"""Controls and displays that pages share."""
