"""The gateway's web page, and the HTTP calls behind it."""
