# A threshold is requests for each replica, waiting or running. A gateway refuses past 8; a model runs 8 at once.
# No minimum may be 0: the queue lives in the pods.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: gateway
spec:
  scaleTargetRef: {name: gateway}
  minReplicaCount: 2
  maxReplicaCount: 4
  triggers:
    - type: prometheus
      metadata:
        query: sum(qagplus_queue_depth{namespace="qagplus", pod=~"gateway-.*"})
        threshold: "5"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: generator
spec:
  scaleTargetRef: {name: generator}
  minReplicaCount: 1
  maxReplicaCount: 4
  triggers:
    - type: prometheus
      metadata:
        query: sum(qagplus_queue_depth{namespace="qagplus", pod=~"generator-.*"})
        threshold: "8"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: distractor
spec:
  scaleTargetRef: {name: distractor}
  minReplicaCount: 1
  maxReplicaCount: 12
  triggers:
    - type: prometheus
      metadata:
        query: sum(qagplus_queue_depth{namespace="qagplus", pod=~"distractor-.*"})
        threshold: "8"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: scorer
spec:
  scaleTargetRef: {name: scorer}
  minReplicaCount: 1
  maxReplicaCount: 6
  triggers:
    - type: prometheus
      metadata:
        query: sum(qagplus_queue_depth{namespace="qagplus", pod=~"scorer-.*"})
        threshold: "8"
