-- The products that have points, each beside the same totals: of the products that were searched, and of reviews.
SELECT product, reviews, points, complaints, searched, all_reviews, named_reviews, largest
FROM
(
    SELECT
        product, reviews, points, if(@with_complaints, complaints, '') AS complaints,
        countIf(product != '' AND reviews >= 20) OVER () AS searched,
        sumIf(reviews, product = '') OVER () AS all_reviews,
        sumIf(reviews, product != '') OVER () AS named_reviews,
        maxIf(reviews, product != '') OVER () AS largest
    FROM product_turns FINAL
    WHERE version = @version AND (empty(@products) OR has(@products, product))
        AND (empty(@sources) OR hasAny(sources, @sources))
)
WHERE points != ''
