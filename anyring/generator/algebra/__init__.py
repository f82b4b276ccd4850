"""Proves that a multiplier gives the ring's product. docs/products.md has the argument."""
