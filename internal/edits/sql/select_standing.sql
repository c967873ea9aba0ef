SELECT sequence, id, at, author, area, action, target, reviews, detail, lasting, defaultValueOfTypeName('UUID')
FROM standing_edits
WHERE (@area = '' OR area = @area)
    AND (NOT @about_reviews OR reviews != '')
    AND (@review_id = '' OR topic = @topic AND review_id = @review_id)
ORDER BY sequence
