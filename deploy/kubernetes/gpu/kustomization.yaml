# Gives each worker, or the replay, one NVIDIA GPU. List it before settings, which names the image.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment|Job, name: opine-workers|opine-replay}
    patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: any}
      spec:
        template:
          spec:
            tolerations:
              - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
            containers:
              - name: opine
                image: opine-cuda
                # Feeding 42,000 sentences a second takes 1.4 cores, and two threads wait for the GPU.
                # See Sizing in docs/background/benchmarks.md.
                resources:
                  requests: {cpu: "4", memory: 4Gi}
                  limits: {cpu: "6", memory: 8Gi, nvidia.com/gpu: 1}
  # An upgrade must free a GPU before it asks for one.
  - target: {kind: Deployment, name: opine-workers}
    patch: |
      - {op: add, path: /spec/strategy, value: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}}
