"""For each instruction set: its operations, its scheduling and its printer."""
