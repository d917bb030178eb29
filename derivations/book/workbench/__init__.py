"""The checker in a reader's browser: its page, the links to it, its runtime, and what runs there."""
