"""Runs cases on a target and judges them."""
