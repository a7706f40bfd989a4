"""Proposes layouts for what the chair has not stated. No other code guesses where things are."""
