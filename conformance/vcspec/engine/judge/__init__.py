"""Pure functions of a transcript: its expectations, its rules, and its likeness to another."""
