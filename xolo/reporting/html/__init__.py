"""The pages, with their charts and templates."""
