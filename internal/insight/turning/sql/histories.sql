-- Reviews that are dated after tomorrow are taken for mistakes.
SELECT
    toString(product), toInt64(toInt32(day)), toInt64(toInt32(last_day)),
    toFloat64(reviews), toFloat64(suspects), toFloat64(rated), stars_sum, stars_squares, CAST(sources, 'Array(String)'),
    CAST(`by_category.category`, 'Array(String)'), `by_category.complaints`
FROM product_days FINAL
WHERE version = @version AND product IN @products AND day BETWEEN toDate32(@from) AND today() + 1 AND reviews > 0
ORDER BY product
