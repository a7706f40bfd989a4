"""The worksheet functions for xlwings Lite: as a plugin, or as one file to paste."""
