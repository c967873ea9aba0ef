<clickhouse>
    <users>
        <grafana>
            <password from_env="GRAFANA_PASSWORD"/>
            <networks><ip>::/0</ip></networks>
            <profile>default</profile>
            <grants><query>GRANT SELECT ON opine.*</query></grants>
        </grafana>
    </users>
</clickhouse>
