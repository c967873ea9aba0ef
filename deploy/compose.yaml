# All of opine on one machine, with every port on loopback. docs/how-to/deploy.md says how to start it.
name: opine

x-opine: &opine
  build: {context: .., dockerfile: deploy/Dockerfile, target: cpu}
  environment: &settings
    OPINE_BROKERS: kafka:19092
    OPINE_CLICKHOUSE: clickhouse://opine:${CLICKHOUSE_PASSWORD:?set it in deploy/.env, as docs/how-to/deploy.md shows}@clickhouse:9000/opine
  depends_on:
    kafka: {condition: service_healthy}
    clickhouse: {condition: service_healthy}
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-worker: &worker
  <<: *opine
  command: [run, --listen, "0.0.0.0:9464", --drain-timeout, 60s]
  stop_grace_period: 90s
  # Erasing overwrites records in Kafka's files, which belong to this user.
  user: "1000:1000"
  volumes: ["kafka:/var/lib/kafka/data"]
  # Prometheus finds every worker by this name.
  networks: {default: {aliases: [workers]}}

services:
  pipeline: *worker

  pipeline-gpu:
    <<: *worker
    profiles: [gpu]
    build: {context: .., dockerfile: deploy/Dockerfile, target: cuda}
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  dashboard:
    <<: *opine
    command: [dashboard, --listen, "0.0.0.0:8080"]
    environment:
      <<: *settings
      OPINE_DASHBOARD_PASSWORD: ${DASHBOARD_PASSWORD:?set it in deploy/.env, as docs/how-to/deploy.md shows}
    ports: ["127.0.0.1:8080:8080"]

  kafka:
    image: apache/kafka:4.4.0
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_LISTENERS: INTERNAL://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # By this, opine knows the broker as its own, and finds its files.
      KAFKA_BROKER_RACK: opine:/var/lib/kafka/data
      # A user's own producer gets its topic, with one partition.
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "true"
      # Reviews stay, so that they can be scored again.
      KAFKA_LOG_RETENTION_MS: "-1"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]
      interval: 15s
      timeout: 15s
      start_period: 2m
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    restart: unless-stopped

  clickhouse:
    image: clickhouse/clickhouse-server:26.7.5.10
    environment:
      CLICKHOUSE_USER: opine
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD}
      GRAFANA_PASSWORD: ${GRAFANA_PASSWORD:?set it in deploy/.env, as docs/how-to/deploy.md shows}
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:8123/ping"]
      interval: 5s
      start_period: 2m
    ports: ["127.0.0.1:8123:8123", "127.0.0.1:9000:9000"]
    volumes:
      - clickhouse:/var/lib/clickhouse
      - ./compose/grafana-user.xml:/etc/clickhouse-server/users.d/grafana-user.xml:ro
    ulimits: {nofile: {soft: 262144, hard: 262144}}
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - prometheus:/prometheus
      - ./compose/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.2.1
    environment:
      GF_PLUGINS_PREINSTALL_SYNC: grafana-clickhouse-datasource@4.21.3
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      CLICKHOUSE_HOST: clickhouse
      CLICKHOUSE_USER: grafana
      CLICKHOUSE_PASSWORD: ${GRAFANA_PASSWORD}
      PROMETHEUS_URL: http://prometheus:9090
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - grafana:/var/lib/grafana
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
    restart: unless-stopped

volumes:
  kafka:
  clickhouse:
  prometheus:
  grafana:
