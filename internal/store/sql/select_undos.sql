SELECT target, min(sequence) FROM edit_history WHERE area = @area AND action = @action GROUP BY target
