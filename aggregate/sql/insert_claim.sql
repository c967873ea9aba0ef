INSERT INTO figure_passes (version, sequence, entry, stamp, reviews, marks, outcome)
