# What the four Deployments have in common. None sets replicas: that is the autoscaler's.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every
spec:
  # A node's first pull of a model image takes minutes.
  progressDeadlineSeconds: 1800
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      serviceAccountName: qagplus
      # Service links are environment variables, and QAGPLUS_ ones would be read as settings.
      enableServiceLinks: false
      # The preStop sleep, then the drain of QAGPLUS_DRAIN_SECONDS.
      terminationGracePeriodSeconds: 345
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          env:
            - {name: QAGPLUS_HOST, value: 0.0.0.0}
            - {name: QAGPLUS_METRICS_PORT, value: "9090"}
            # The kubelet's gRPC probes cannot speak TLS, so they have a port of their own.
            - {name: QAGPLUS_PROBE_PORT, value: "8081"}
          ports:
            - {name: metrics, containerPort: 9090}
            - {name: probes, containerPort: 8081}
          # Loading a model can hold up health answers, so the other probes wait for this one.
          startupProbe:
            grpc: {port: 8081}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 120
          readinessProbe:
            grpc: {port: 8081}
            timeoutSeconds: 5
          livenessProbe:
            grpc: {port: 8081, service: liveness}
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # Keep serving until callers know the replacement: cluster DNS is cached for up to 30 seconds.
            preStop:
              sleep: {seconds: 40}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
