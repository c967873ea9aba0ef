SELECT
    sum(reviews), sum(reviews_without_triplet), sum(reviews_failed), sum(reviews_unsupported_language),
    sum(sentences), sum(sentences_without_triplet)
FROM coverage_daily
WHERE @source = '' OR source = @source
