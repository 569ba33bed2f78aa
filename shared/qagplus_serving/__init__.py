"""What every server uses: start and drain, batching, errors, metrics, ONNX sessions."""
