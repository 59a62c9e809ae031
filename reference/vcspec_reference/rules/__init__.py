"""A validator for each guarantee. Rules read a history, and never ask a model."""
