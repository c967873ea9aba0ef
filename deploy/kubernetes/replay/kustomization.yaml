# A model update, apart from the rest so that it runs only when it is applied.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - job.yaml
components:
  # - ../gpu
  - ../settings
