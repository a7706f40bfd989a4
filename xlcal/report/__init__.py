"""From a result to tables, and from tables to a workbook, CSV, JSON or the terminal."""
