# Every pod gets the settings, the Secret named opine, and no more rights than it needs.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      automountServiceAccountToken: false
      # Kubernetes would otherwise set variables that start with OPINE_, one set for each Service.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: opine
          env:
            - {name: OPINE_CONFIG, value: /etc/opine/settings/opine.yaml}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: settings, mountPath: /etc/opine/settings, readOnly: true}
            - {name: secrets, mountPath: /etc/opine/secrets, readOnly: true}
            # A model is unpacked here while it loads.
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: settings, configMap: {name: opine}}
        - {name: secrets, secret: {secretName: opine, defaultMode: 0440}}
        - {name: tmp, emptyDir: {sizeLimit: 8Gi}}
