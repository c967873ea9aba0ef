# Scrape each worker's --listen under the job "opine". Each alert's "see" is the place in the manual
# that says what to do. An installation has the manual in share/doc/opine.
groups:
  - name: opine
    rules:
      - alert: OpineDown
        expr: absent(up{job="opine"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No worker is running.
          see: docs/how-to/troubleshoot.md#a-worker-exits

      - alert: OpineUnready
        expr: opine_ready == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot work."
          see: docs/how-to/troubleshoot.md#a-worker-runs-but-stores-nothing

      - alert: OpineRestarting
        expr: changes(process_start_time_seconds{job="opine"}[30m]) > 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps restarting."
          see: docs/how-to/troubleshoot.md#a-worker-exits

      - alert: OpineRetrying
        expr: sum by (failure) (rate(opine_retries_total[2m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Workers keep retrying: {{ $labels.failure }}."
          see: docs/how-to/troubleshoot.md#a-worker-runs-but-stores-nothing

      - alert: OpineLagging
        expr: max by (topic) (opine_lag_seconds) > 900
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Records of {{ $labels.topic }} wait for over 15 minutes."
          see: docs/how-to/troubleshoot.md#the-lag-grows

      - alert: OpinePartitionPaused
        expr: max(opine_incident_partitions{kind="paused"}) > 0
        labels: {severity: critical}
        annotations:
          summary: A partition is paused, because its records fail or would be misread.
          see: docs/how-to/troubleshoot.md#a-partition-is-paused

      - alert: OpineRecordsLost
        expr: max by (kind) (opine_incident_partitions{kind=~"removed_unread|deletes_missed"}) > 0
        labels: {severity: critical}
        annotations:
          summary: "Kafka dropped records before they were read: {{ $labels.kind }}."
          see: docs/how-to/troubleshoot.md#kafka-has-lost-records

      - alert: OpineRewound
        expr: max(opine_incident_partitions{kind="rewound"}) > 0
        labels: {severity: warning}
        annotations:
          summary: "ClickHouse lost what it had confirmed, and it is being read again."
          see: docs/how-to/troubleshoot.md#clickhouse-has-lost-rows

      - alert: OpineDeadLetters
        expr: sum(rate(opine_records_total{outcome="dead_letter"}[15m])) > 0.01 * sum(rate(opine_records_total[15m]))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of records are dead letters.
          see: docs/how-to/troubleshoot.md#records-become-dead-letters

      - alert: OpineRollupsStale
        expr: min(opine_rollup_age_seconds) > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The figures lack changes of over ten minutes ago.
          see: docs/how-to/troubleshoot.md#the-figures-are-behind

      - alert: OpineDrift
        expr: |
          sum(increase(opine_sentences_total[6h])) > 2000 and (
            abs(
              sum(rate(opine_sentences_total{triplet="without"}[6h])) / sum(rate(opine_sentences_total[6h]))
              - sum(rate(opine_sentences_total{triplet="without"}[7d])) / sum(rate(opine_sentences_total[7d]))
            ) > 0.1
            or abs(
              sum(rate(opine_triplet_confidence_sum[6h])) / sum(rate(opine_triplet_confidence_count[6h]))
              - sum(rate(opine_triplet_confidence_sum[7d])) / sum(rate(opine_triplet_confidence_count[7d]))
            ) > 0.05
          )
        for: 1h
        labels: {severity: info}
        annotations:
          summary: The model finds more or less than it did this week.
          see: docs/how-to/troubleshoot.md#the-model-finds-too-little
