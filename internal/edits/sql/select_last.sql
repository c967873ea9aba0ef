SELECT max(sequence) FROM edit_log WHERE @area = '' OR area = @area
