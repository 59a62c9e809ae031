"""What every subject is made of, and all that the rest of vcspec knows of one."""
