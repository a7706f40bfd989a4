"""Files that state their own layout: templates, score sheets, formulas and defined names."""
