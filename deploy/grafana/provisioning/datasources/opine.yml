# Grafana fills in the variables from its environment. It needs the plugin grafana-clickhouse-datasource.
apiVersion: 1
datasources:
  - name: opine ClickHouse
    uid: opine-clickhouse
    type: grafana-clickhouse-datasource
    jsonData:
      host: $CLICKHOUSE_HOST
      port: 9000
      protocol: native
      defaultDatabase: opine
      username: $CLICKHOUSE_USER
    secureJsonData:
      password: $CLICKHOUSE_PASSWORD
  - name: opine Prometheus
    uid: opine-prometheus
    type: prometheus
    access: proxy
    url: $PROMETHEUS_URL
