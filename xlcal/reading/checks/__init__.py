"""Looks for scores and names that may be mistakes. Each check gives doubts, and changes nothing."""
