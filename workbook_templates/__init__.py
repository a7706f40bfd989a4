"""The ready-made workbooks."""
