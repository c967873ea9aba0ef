apiVersion: batch/v1
kind: Job
metadata:
  name: opine-replay
  labels: &labels {app.kubernetes.io/name: opine, app.kubernetes.io/component: replay}
spec:
  # A new pod resumes the same version, so an eviction costs no attempt.
  # Every other failure is tried again: a crash can exit with 2, as a misuse does.
  backoffLimit: 3
  podFailurePolicy:
    rules:
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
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
