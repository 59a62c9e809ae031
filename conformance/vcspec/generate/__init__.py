"""Generated testing: valid operations, put to the model and a target in lockstep."""
