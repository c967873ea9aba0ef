SELECT DISTINCT filed_day, review
FROM review_urgency
WHERE version = @version AND (filed_day, review) IN
    (SELECT toDate32(if(day = '', '1900-01-01', day)), cityHash64(topic, id) FROM wanted ARRAY JOIN days AS day)
