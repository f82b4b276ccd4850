"""Proofs that look at a checked kernel from outside. docs/proofs.md has the arguments."""
