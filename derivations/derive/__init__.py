"""SymPy finds an answer. Nothing that it finds is trusted."""
