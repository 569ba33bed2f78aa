"""Fine-tunes an encoder to answer multiple-choice items."""
