"""The Neon target: vectors of 128 bits."""
