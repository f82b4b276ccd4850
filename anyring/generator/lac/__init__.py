"""LAC's generated files: one module for each back end."""
