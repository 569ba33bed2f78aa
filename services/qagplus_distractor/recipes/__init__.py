"""The QAG+ paper's two ways to make wrong options. Both keep the answer as the key, and no answer model reads them."""
