"""Measuring, storing and presenting benchmark results."""
