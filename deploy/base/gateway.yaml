apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  labels: {app.kubernetes.io/component: gateway}
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/component: gateway}
    spec:
      containers:
        - name: server
          image: localhost/qagplus-gateway:0.1.0
          command: [qagplus, serve, gateway]
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
          env:
            - {name: QAGPLUS_GENERATOR_ADDRESS, value: "dns:///generator:50052"}
            - {name: QAGPLUS_DISTRACTOR_ADDRESS, value: "dns:///distractor:50053"}
            - {name: QAGPLUS_SCORER_ADDRESS, value: "dns:///scorer:50054"}
          resources:
            requests: {cpu: 500m, memory: 384Mi}
            # Above the request by the 1 GiB that reading an uploaded document may take.
            limits: {cpu: "1", memory: 1280Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  # Headless, so that a gRPC client sees every replica and balances over them.
  clusterIP: None
  selector: {app.kubernetes.io/component: gateway}
  ports:
    - {name: grpc, port: 50051, appProtocol: grpc}
    - {name: http, port: 8080, appProtocol: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: gateway
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gateway}
  minReplicas: 2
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
  name: gateway
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/component: gateway}
