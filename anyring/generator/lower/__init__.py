"""Turns plans into loops of operations."""
