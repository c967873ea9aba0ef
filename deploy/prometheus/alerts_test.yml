rule_files: [alerts.yml]
evaluation_interval: 5m

tests:
  - name: a healthy worker raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="opine"}', values: 1x120}
      - {series: opine_ready, values: 1x120}
      - {series: 'opine_lag_seconds{topic="reviews"}', values: 2x120}
      - {series: 'opine_incident_partitions{kind="paused"}', values: 0x120}
      - {series: 'opine_records_total{outcome="scored"}', values: 0+1000x120}
      - {series: 'opine_records_total{outcome="dead_letter"}', values: 0+1x120}
      - {series: 'opine_retries_total{failure="cannot store results"}', values: 0x100 3x20}
      - {series: 'opine_sentences_total{triplet="with"}', values: 0+1000x120}
      - {series: 'opine_sentences_total{triplet="without"}', values: 0+1000x120}
      - {series: opine_rollup_age_seconds, values: 40x120}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 2h, exp_samples: []}

  - name: each fault raises its alert
    interval: 1m
    input_series:
      - {series: 'up{job="opine"}', values: 0x600}
      - {series: opine_ready, values: 0x600}
      - {series: 'process_start_time_seconds{job="opine"}', values: 0+60x600}
      - {series: 'opine_lag_seconds{topic="reviews"}', values: 0+60x600}
      - {series: 'opine_incident_partitions{kind="paused"}', values: 1x600}
      - {series: 'opine_incident_partitions{kind="deletes_missed"}', values: 1x600}
      - {series: 'opine_incident_partitions{kind="rewound"}', values: 1x600}
      - {series: 'opine_records_total{outcome="scored"}', values: 0+1000x600}
      - {series: 'opine_records_total{outcome="dead_letter"}', values: 0+100x600}
      - {series: 'opine_retries_total{failure="cannot store results"}', values: 0+12x600}
      - {series: 'opine_sentences_total{triplet="with"}', values: 0+1000x200 200000x400}
      - {series: 'opine_sentences_total{triplet="without"}', values: 0+1000x600}
      - {series: opine_rollup_age_seconds, values: 0+60x600}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertstate="firing"})', eval_time: 10h, exp_samples: [{labels: "{}", value: 11}]}
