"""What surrounds every page: the router, the visitor and the classroom's gate."""
