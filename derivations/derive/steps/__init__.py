"""From a question to its steps. Each module has the moves for one operator, and `closing` chooses among them."""
