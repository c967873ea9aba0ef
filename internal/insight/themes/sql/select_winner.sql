SELECT entry FROM theme_sets WHERE revision = @revision ORDER BY _block_number, at, entry LIMIT 1
