"""The estimators: reviews in, a frozen result out, with NumPy and SciPy only."""
