apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: qagplus
labels:
  - pairs: {app.kubernetes.io/name: qagplus}
    includeSelectors: true
resources:
  - namespace.yaml
  - network-policies.yaml
  - gateway.yaml
  - generator.yaml
  - distractor.yaml
  - scorer.yaml
patches:
  - path: every-deployment.yaml
    target: {kind: Deployment}
