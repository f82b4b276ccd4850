"""The checks behind `make verify`. Each returns, or raises a Failure that says what it found."""
