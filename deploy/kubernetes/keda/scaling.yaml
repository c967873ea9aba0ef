# The lag comes from Prometheus. KEDA's Kafka trigger needs the consumer group's name, which
# changes at every promotion.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: opine-workers
  labels: {app.kubernetes.io/name: opine, app.kubernetes.io/component: worker}
spec:
  scaleTargetRef: {name: opine-workers}
  # Workers report the lag, so one must stay. More than the topic has partitions would idle.
  minReplicaCount: 1
  maxReplicaCount: 12
  advanced:
    horizontalPodAutoscalerConfig:
      # Every change rebalances the group.
      behavior:
        scaleUp: {stabilizationWindowSeconds: 60}
        scaleDown: {stabilizationWindowSeconds: 600}
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring:9090
        # While a partition moves, two workers report it.
        query: sum(max by (topic, partition) (opine_lag_records{job="opine"}))
        # Records of lag for each worker.
        threshold: "10000"
