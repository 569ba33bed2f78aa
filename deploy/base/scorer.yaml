apiVersion: apps/v1
kind: Deployment
metadata:
  name: scorer
  labels: {app.kubernetes.io/component: scorer, qagplus/tier: model}
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: scorer}
  template:
    metadata:
      labels: {app.kubernetes.io/component: scorer, qagplus/tier: model}
    spec:
      containers:
        - name: server
          image: localhost/qagplus-scorer:0.1.0
          command: [qagplus, serve, scorer]
          ports:
            - {name: grpc, containerPort: 50054}
          resources:
            requests: &size {cpu: "2", memory: 2Gi}
            limits: *size
---
apiVersion: v1
kind: Service
metadata:
  name: scorer
spec:
  # Headless, and listing pods that are still loading: the gateway balances and checks health itself.
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/component: scorer}
  ports:
    - {name: grpc, port: 50054, appProtocol: grpc}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: scorer
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: scorer}
  minReplicas: 1
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: scorer
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/component: scorer}
