# Scales on queue depth. Needs KEDA, and a Prometheus that scrapes the pods.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - scaled-objects.yaml
patches:
  # KEDA makes its own autoscalers, and two on one Deployment would fight.
  - target: {kind: HorizontalPodAutoscaler}
    patch: |-
      $patch: delete
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: every}
  # By default KEDA would read a missing series as an empty queue.
  - target: {kind: ScaledObject}
    patch: |-
      - {op: add, path: /spec/triggers/0/metadata/serverAddress, value: "http://prometheus-server.monitoring.svc"}
      - {op: add, path: /spec/triggers/0/metadata/ignoreNullValues, value: "false"}
