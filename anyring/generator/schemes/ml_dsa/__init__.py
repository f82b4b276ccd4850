"""ML-DSA's generated files."""
