"""The words that people and conference systems use, for their columns and for their scores."""
