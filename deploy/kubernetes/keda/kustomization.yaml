# Lets KEDA choose the number of workers.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - scaling.yaml
patches:
  - target: {kind: Deployment, name: opine-workers}
    patch: |
      - {op: remove, path: /spec/replicas}
