"""The parts of the Train page: its controls, the panels, and what fills them: the current try or saved runs."""
