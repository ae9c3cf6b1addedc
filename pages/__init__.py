"""The app: one thin file a page, with what they share in the subfolders."""
