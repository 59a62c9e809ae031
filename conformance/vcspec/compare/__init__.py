"""vcspec diff: what two targets do differently, and why."""
