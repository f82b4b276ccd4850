"""What every kernel is made of, whatever its target: the IR, operations, bounds, the checker."""
