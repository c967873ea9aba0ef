<clickhouse>
    <users_config>users.xml</users_config>
    <timezone>UTC</timezone>
    <mark_cache_size>134217728</mark_cache_size>
    <!-- A roll-up holds one of these threads while it refreshes, and the engine's default is 2. -->
    <background_schedule_pool_size>16</background_schedule_pool_size>
</clickhouse>
