<clickhouse>
    <profiles>
        <!-- opine asks many small queries. Compiling their expressions costs more than it saves. -->
        <default>
            <compile_expressions>0</compile_expressions>
            <compile_aggregate_expressions>0</compile_aggregate_expressions>
            <compile_sort_description>0</compile_sort_description>
        </default>
        <engine><max_sessions_for_user>1</max_sessions_for_user></engine>
    </profiles>
    <quotas><default/></quotas>
    <users>
        <!-- The engine can log in only as this user, without a password, and from the same address as any
             client. It takes the user's one session before it listens, so nobody else can log in. -->
        <default>
            <password/>
            <profile>engine</profile>
            <quota>default</quota>
            <grants>
                <query>GRANT SELECT ON system.numbers</query>
                <query>GRANT SYSTEM LISTEN ON *.*</query>
            </grants>
        </default>
        <opine>
            <password_sha256_hex>$PASSWORD_SHA256</password_sha256_hex>
            <profile>default</profile>
            <quota>default</quota>
        </opine>
    </users>
</clickhouse>
