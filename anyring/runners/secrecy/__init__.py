"""`anyring check`: follows secrets through an implementation on the simulated Cortex-M4."""
