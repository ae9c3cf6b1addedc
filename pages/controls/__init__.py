"""Pickers, forms and buttons. They show a part of the view and change it, and know no page."""
