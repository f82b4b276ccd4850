"""Writes implementations into other trees, and tries them there."""
