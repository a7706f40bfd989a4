"""What a chair has typed into a result workbook since xlcal wrote it."""
