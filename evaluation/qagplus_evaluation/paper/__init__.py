"""The QAG+ paper's experiments: `qagplus evaluate paper`."""
