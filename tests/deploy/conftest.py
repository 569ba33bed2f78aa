import os

# Those tests need the tools that `make test-cluster` installs.
collect_ignore = [] if os.environ.get("CLUSTER_TOOLS") else ["cluster"]
