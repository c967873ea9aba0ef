SELECT sumMap(map(partition, bytes_on_disk)) FROM system.parts WHERE database = currentDatabase() AND table = 'review_rows' AND active
