SELECT topic, review_id FROM suspect_reviews WHERE group_id = @group
