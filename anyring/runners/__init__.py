"""Finding, building, running, reporting and exporting implementations."""
