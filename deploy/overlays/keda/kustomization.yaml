apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: qagplus
resources:
  - ../../base
components:
  - ../../components/keda
