# TLS and a bearer token for the gateway. Its pods do not start until both Secrets exist.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: gateway.yaml
    target: {kind: Deployment, name: gateway}
