"""A fair ranking from a spreadsheet of review scores, and how far to trust it."""
