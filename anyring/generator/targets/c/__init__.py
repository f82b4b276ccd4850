"""Portable C as a target. It has no vectors."""
