"""Turns plans into loops of operations. It knows no target."""
