"""How a product is to be computed, as plain data with no instructions in it."""
