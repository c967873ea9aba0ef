<clickhouse>
    <profiles>
        <default/>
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
