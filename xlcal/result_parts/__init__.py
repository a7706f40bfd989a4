"""The parts of a `Result`."""
