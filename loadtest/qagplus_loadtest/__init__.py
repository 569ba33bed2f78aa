"""`qagplus loadtest`: drives a service, and reports its throughput, its latency and the replicas it needs."""
