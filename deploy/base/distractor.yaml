apiVersion: apps/v1
kind: Deployment
metadata:
  name: distractor
  labels: {app.kubernetes.io/component: distractor, qagplus/tier: model}
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: distractor}
  template:
    metadata:
      labels: {app.kubernetes.io/component: distractor, qagplus/tier: model}
    spec:
      containers:
        - name: server
          image: localhost/qagplus-distractor:0.1.0
          command: [qagplus, serve, distractor]
          ports:
            - {name: grpc, containerPort: 50053}
          resources:
            requests: {cpu: "2", memory: 6Gi}
            # The limit leaves room for direct callers who send eight questions a request.
            limits: {cpu: "2", memory: 8Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: distractor
spec:
  # Headless, and listing pods that are still loading: the gateway balances and checks health itself.
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/component: distractor}
  ports:
    - {name: grpc, port: 50053, appProtocol: grpc}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: distractor
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: distractor}
  minReplicas: 1
  maxReplicas: 12
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: distractor
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/component: distractor}
