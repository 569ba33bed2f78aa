apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  template:
    spec:
      volumes:
        - name: tls
          secret: {secretName: gateway-tls}
      containers:
        - name: server
          volumeMounts:
            - {name: tls, mountPath: /etc/qagplus/tls, readOnly: true}
          env:
            - {name: QAGPLUS_TLS_CERT, value: /etc/qagplus/tls/tls.crt}
            - {name: QAGPLUS_TLS_KEY, value: /etc/qagplus/tls/tls.key}
            - name: QAGPLUS_TOKEN
              valueFrom:
                secretKeyRef: {name: gateway-token, key: token}
