"""The pytest plugins behind `make quick`, `make test` and `make verify`."""
