"""The score sheets that `xlcal assign` hands out, as they come back."""
