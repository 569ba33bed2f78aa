"""Exports checkpoints to ONNX and runs them."""
