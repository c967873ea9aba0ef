SELECT product, sources, points, complaints, levels
FROM product_turns FINAL
WHERE version = @version AND product IN @products AND floor = @floor AND levels != ''
