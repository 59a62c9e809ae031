"""Faulty implementations, made from the models, to measure what the suite catches."""
