apiVersion: 1
providers:
  - name: opine
    folder: opine
    type: file
    options:
      path: /etc/grafana/dashboards
