# A stand-in for KEDA's definition, with only the fields that deploy/ uses. Any other field is refused.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: scaledobjects.keda.sh
spec:
  group: keda.sh
  scope: Namespaced
  names: {kind: ScaledObject, plural: scaledobjects}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [scaleTargetRef, triggers]
              properties:
                scaleTargetRef:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string}
                minReplicaCount: {type: integer, minimum: 0}
                maxReplicaCount: {type: integer, minimum: 1}
                triggers:
                  type: array
                  minItems: 1
                  items:
                    type: object
                    required: [type, metadata]
                    properties:
                      type: {type: string, enum: [prometheus]}
                      metadata:
                        type: object
                        required: [serverAddress, query, threshold]
                        properties:
                          serverAddress: {type: string}
                          query: {type: string}
                          threshold: {type: string}
                          ignoreNullValues: {type: string, enum: ["true", "false"]}
