"""One file a lesson, with its TITLE, TEXT, QUESTION and ANSWER, and show(), which draws its controls and figure."""
