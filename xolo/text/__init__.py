"""Makes text fit to show or store: escaped, without secrets, with numbers as people read them."""
