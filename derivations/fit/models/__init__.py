"""The models of `fit`. Each takes a table and options, and gives its working."""
