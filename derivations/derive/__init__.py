"""SymPy finds an answer, and the steps to it. Nothing that it finds is trusted until the kernel has proved it."""
