-- The stamp and floor of the figures, which are zero unless they are whole, and those that were last searched.
SELECT figures.1, figures.2, searched.1, searched.2
FROM
(
    SELECT
        assumeNotNull((
            SELECT (max(stamp), max(floor)) FROM figure_states FINAL WHERE version = @version AND filled AND NOT lacks_rows
        )) AS figures,
        assumeNotNull((
            SELECT (max(stamp), max(floor)) FROM product_turns FINAL WHERE version = @version AND product = ''
        )) AS searched
)
