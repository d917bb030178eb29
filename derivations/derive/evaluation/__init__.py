"""A closed form at given numbers: exactly, or on arrays."""
