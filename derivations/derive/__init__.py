"""SymPy finds an answer, and the steps to it. Nothing is trusted until the kernel has proved it."""
