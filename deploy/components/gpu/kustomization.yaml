# One NVIDIA GPU for each model replica, with the images from `make images DEVICE=cuda`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
images:
  - {name: localhost/qagplus-generator, newTag: 0.1.0-cuda}
  - {name: localhost/qagplus-distractor, newTag: 0.1.0-cuda}
  - {name: localhost/qagplus-scorer, newTag: 0.1.0-cuda}
patches:
  - path: every-model.yaml
    target: {kind: Deployment, labelSelector: qagplus/tier=model}
  - path: distractor.yaml
    target: {kind: Deployment, name: distractor}
