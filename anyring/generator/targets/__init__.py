"""For each instruction set: its operations with their rules, its scheduling and its printer."""
