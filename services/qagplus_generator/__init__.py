"""GeneratorService: question-answer pairs from an Info-HCVAE."""
