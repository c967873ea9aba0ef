-- The server's clock times every lease, so the owners' need not agree.
INSERT INTO claims (version, owner, serial, until, ranges.topic, ranges.first, ranges.last)
SELECT @version, toUUID(@owner), @serial, addMilliseconds(now64(3), @lease), topics, first_ids, last_ids FROM held
