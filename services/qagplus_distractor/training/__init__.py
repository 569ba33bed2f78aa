"""Trains the writer and the critic."""
