# Any flag can be a key here. Each key of the Secret named opine is a file in /etc/opine/secrets.
brokers: [kafka:9092]
topic: reviews
clickhouse: clickhouse://opine@clickhouse:9000/opine
clickhouse-password-file: /etc/opine/secrets/clickhouse-password
dashboard-password-file: /etc/opine/secrets/dashboard-password
# Add the name that readers use.
allowed-hosts: [opine-dashboard]
# The pods' terminationGracePeriodSeconds must stay above this.
drain-timeout: 60s

# kafka-tls: true
# kafka-sasl: scram-sha-512
# kafka-user: opine
# kafka-password-file: /etc/opine/secrets/kafka-password
