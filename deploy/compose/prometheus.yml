global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: ["alerts*.yml"]
scrape_configs:
  - job_name: opine
    dns_sd_configs:
      - {names: [workers], type: A, port: 9464}
