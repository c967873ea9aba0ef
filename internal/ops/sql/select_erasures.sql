SELECT topic, groupUniqArray(id) FROM erasures GROUP BY topic
