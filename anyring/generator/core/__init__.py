"""What every kernel is made of, whatever its target: the IR, bounds, the checker, the report."""
