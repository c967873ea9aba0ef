apiVersion: apps/v1
kind: Deployment
metadata:
  name: opine-dashboard
  labels: &labels {app.kubernetes.io/name: opine, app.kubernetes.io/component: dashboard}
spec:
  replicas: 1
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: opine
          image: opine
          args: [dashboard, --listen, "0.0.0.0:8080"]
          ports:
            - {name: http, containerPort: 8080}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {cpu: "1", memory: 1Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: opine-dashboard
  labels: &labels {app.kubernetes.io/name: opine, app.kubernetes.io/component: dashboard}
spec:
  selector: *labels
  ports:
    - {name: http, port: 80, targetPort: http}
