"""Building and installing the add-in, and building the templates."""
