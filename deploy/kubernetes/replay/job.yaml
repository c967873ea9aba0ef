apiVersion: batch/v1
kind: Job
metadata:
  name: opine-replay
  labels: &labels {app.kubernetes.io/name: opine, app.kubernetes.io/component: replay}
spec:
  # A new pod resumes the same version, so an eviction costs no attempt. A misuse never mends.
  backoffLimit: 3
  podFailurePolicy:
    rules:
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
      - {action: FailJob, onExitCodes: {operator: In, values: [2]}}
  ttlSecondsAfterFinished: 86400
  template:
    metadata:
      labels: *labels
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 90
      containers:
        - name: opine
          image: opine
          args: [replay, --model, /models/next, --promote]
          volumeMounts:
            - {name: models, mountPath: /models, readOnly: true}
          resources:
            requests: {cpu: "4", memory: 1Gi}
            limits: {cpu: "4", memory: 4Gi}
      volumes:
        - {name: models, persistentVolumeClaim: {claimName: opine-models, readOnly: true}}
