"""From a user's table to a worked solution, by stable forms of the results."""
