"""A table from a file or from memory, read a batch of rows at a time."""
