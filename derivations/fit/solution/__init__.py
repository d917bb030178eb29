"""A working as text, as a plot and as a page."""
