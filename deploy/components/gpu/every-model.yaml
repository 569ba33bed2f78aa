apiVersion: apps/v1
kind: Deployment
metadata:
  name: every
spec:
  template:
    spec:
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: server
          env:
            # The image sets this too. Here it makes a CPU image fail rather than leave its GPU idle.
            - {name: QAGPLUS_DEVICE, value: cuda}
          resources:
            # The float32 graph passes through host memory as it loads.
            requests: &size {nvidia.com/gpu: 1, memory: 6Gi}
            limits: *size
