apiVersion: apps/v1
kind: Deployment
metadata:
  name: distractor
spec:
  template:
    spec:
      containers:
        - name: server
          resources:
            requests: &size {memory: 16Gi}
            limits: *size
