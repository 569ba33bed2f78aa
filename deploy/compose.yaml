# QAG+ on one host, from the images that `make images` builds.
name: qagplus

x-environment: &environment
  QAGPLUS_HOST: 0.0.0.0
  QAGPLUS_PROBE_PORT: "8081"

x-server: &server
  environment: *environment
  networks: [models]
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 305s
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - |
        import grpc, os
        from grpc_health.v1 import health_pb2, health_pb2_grpc
        channel = grpc.insecure_channel("127.0.0.1:" + os.environ["QAGPLUS_PROBE_PORT"])
        answer = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=5)
        raise SystemExit(answer.status != answer.SERVING)
    interval: 15s
    start_period: 10m

services:
  gateway:
    <<: *server
    image: ${REGISTRY:-localhost}/qagplus-gateway:0.1.0
    environment:
      <<: *environment
      QAGPLUS_GENERATOR_ADDRESS: dns:///generator:50052
      QAGPLUS_DISTRACTOR_ADDRESS: dns:///distractor:50053
      QAGPLUS_SCORER_ADDRESS: dns:///scorer:50054
      QAGPLUS_TOKEN: ${QAGPLUS_TOKEN:-}
    networks: [default, models]
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:8080:8080"]
  generator:
    <<: *server
    image: ${REGISTRY:-localhost}/qagplus-generator:0.1.0
  distractor:
    <<: *server
    image: ${REGISTRY:-localhost}/qagplus-distractor:0.1.0
  scorer:
    <<: *server
    image: ${REGISTRY:-localhost}/qagplus-scorer:0.1.0

networks:
  models:
    internal: true
