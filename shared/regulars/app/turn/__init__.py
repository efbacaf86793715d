"""The runner: one customer's jobs under their lease, the graph, and the commit."""
