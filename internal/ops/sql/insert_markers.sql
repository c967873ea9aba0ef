-- A marker in every version beats a row that a worker was about to insert.
INSERT INTO review_rows (version, topic, id, kafka_topic, deleted, erased, status, rating_max, time_precision)
SELECT version, @topic, arrayJoin(@ids), @topic, true, true, 'empty', 5, @undated
FROM (SELECT version FROM version_history GROUP BY version HAVING countIf(action = 'drop') = 0)
