# Every component at once, with an operator's own changes as docs/deploy.md shows them.
namespace: qagplus
resources: [../../../../deploy/base]
components:
  - ../../../../deploy/components/gpu
  - ../../../../deploy/components/keda
  - ../../../../deploy/components/tls
images:
  - {name: localhost/qagplus-gateway, newName: registry.example.com/qagplus-gateway}
  - {name: localhost/qagplus-generator, newName: registry.example.com/qagplus-generator}
  - {name: localhost/qagplus-distractor, newName: registry.example.com/qagplus-distractor}
  - {name: localhost/qagplus-scorer, newName: registry.example.com/qagplus-scorer}
patches:
  - target: {kind: ScaledObject}
    patch: |-
      - {op: replace, path: /spec/triggers/0/metadata/serverAddress, value: "http://prometheus.metrics.svc:9090"}
