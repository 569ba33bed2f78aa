apiVersion: v1
kind: Namespace
metadata:
  name: qagplus
  labels:
    pod-security.kubernetes.io/enforce: restricted
    # Enforcement looks at pods alone. The warning comes when a Deployment is applied.
    pod-security.kubernetes.io/warn: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: qagplus
automountServiceAccountToken: false
