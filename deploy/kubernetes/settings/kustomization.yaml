# What the workers, the dashboard and a replay share. A change to opine.yaml restarts the pods.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
images:
  - {name: opine, newName: registry.example.com/opine, newTag: 0.2.0}
  - {name: opine-cuda, newName: registry.example.com/opine-cuda, newTag: 0.2.0}
configMapGenerator:
  - name: opine
    files: [opine.yaml]
patches:
  - target: {kind: Deployment|Job}
    path: pod.yaml
