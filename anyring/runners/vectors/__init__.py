"""Known answers: the files that hold them, and their replay on an implementation."""
