apiVersion: apps/v1
kind: Deployment
metadata:
  name: generator
  labels: {app.kubernetes.io/component: generator, qagplus/tier: model}
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: generator}
  template:
    metadata:
      labels: {app.kubernetes.io/component: generator, qagplus/tier: model}
    spec:
      containers:
        - name: server
          image: localhost/qagplus-generator:0.1.0
          command: [qagplus, serve, generator]
          ports:
            - {name: grpc, containerPort: 50052}
          resources:
            requests: &size {cpu: "2", memory: 2560Mi}
            limits: *size
---
apiVersion: v1
kind: Service
metadata:
  name: generator
spec:
  # Headless, and listing pods that are still loading: the gateway balances and checks health itself.
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/component: generator}
  ports:
    - {name: grpc, port: 50052, appProtocol: grpc}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: generator
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: generator}
  minReplicas: 1
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: generator
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/component: generator}
