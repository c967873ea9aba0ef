INSERT INTO product_turns (version, product, stamp, floor, reviews, sources, points, complaints, levels)
