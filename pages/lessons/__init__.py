"""One file a lesson: its TITLE, TEXT, QUESTION and ANSWER, and show(), which draws its controls and figure."""
