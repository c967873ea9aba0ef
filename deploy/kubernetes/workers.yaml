apiVersion: apps/v1
kind: Deployment
metadata:
  name: opine-workers
  labels: &labels {app.kubernetes.io/name: opine, app.kubernetes.io/component: worker}
spec:
  replicas: 2
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      terminationGracePeriodSeconds: 90
      containers:
        - name: opine
          image: opine
          args: [run, --listen, "0.0.0.0:9464"]
          ports:
            - {name: metrics, containerPort: 9464}
          # A restart mends no outage, so only readiness depends on the servers.
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          # The model runs as many batches at once as the limit has cores.
          resources:
            requests: {cpu: "2", memory: 512Mi}
            limits: {cpu: "2", memory: 2Gi}
---
# For Prometheus, which must also reach the workers that are not ready.
apiVersion: v1
kind: Service
metadata:
  name: opine
  labels: &labels {app.kubernetes.io/name: opine, app.kubernetes.io/component: worker}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: *labels
  ports:
    - {name: metrics, port: 9464, targetPort: metrics}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: opine-workers
  labels: &labels {app.kubernetes.io/name: opine, app.kubernetes.io/component: worker}
spec:
  maxUnavailable: 1
  # In an outage of Kafka or ClickHouse no worker is ready, which must not block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: *labels
