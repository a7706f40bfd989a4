"""A reader for each kind of workbook file, and what they share."""
