SELECT version, count(), sum(length(triplets.sentence)) FROM current_rows GROUP BY version
