SELECT count(), sum(length(text)) FROM current_rows WHERE version = @version
