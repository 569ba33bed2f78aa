"""Measures of item quality and of the models."""
