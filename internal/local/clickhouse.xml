<clickhouse>
    <users_config>users.xml</users_config>
    <timezone>UTC</timezone>
    <mark_cache_size>134217728</mark_cache_size>
    <!-- A roll-up of release 0.1.0 holds one of these threads while it refreshes. The default is 2. -->
    <background_schedule_pool_size>16</background_schedule_pool_size>
</clickhouse>
