<clickhouse>
    <users_config>users.xml</users_config>
    <timezone>UTC</timezone>
    <mark_cache_size>134217728</mark_cache_size>
</clickhouse>
