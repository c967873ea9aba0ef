# The workers and the dashboard. docs/how-to/deploy.md says what to set first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - workers.yaml
  - dashboard.yaml
components:
  # - gpu
  # - keda
  - settings
