"""ML-KEM's generated files."""
