"""A whole class on one server: who is who, what each may see, and how much each may use."""
