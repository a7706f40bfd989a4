"""The tables on a sheet, as headings and lines, before any of those is given a role."""
