<clickhouse>
    <profiles><default/></profiles>
    <quotas><default/></quotas>
    <users>
        <!-- The engine logs in as this user, without a password. So can anyone on the machine,
             which is why it may do no more than keep the listeners up. -->
        <default>
            <password/>
            <profile>default</profile>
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
