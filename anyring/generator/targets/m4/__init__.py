"""The Cortex-M4 target."""
