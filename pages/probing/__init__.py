"""The parts of the Words and Ratios pages."""
