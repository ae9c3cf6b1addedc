"""The parts of the Train page: its controls, the panels, and what fills them: previews or saved runs."""
