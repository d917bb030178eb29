"""From a question to its steps. `closing` chooses among the moves that the other modules have."""
