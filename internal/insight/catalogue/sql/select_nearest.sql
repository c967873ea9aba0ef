SELECT problem, 1 - toFloat64(min(cosineDistance(vector_sum, CAST(@vector, 'Array(Float32)')))) AS cosine
FROM problem_groups FINAL
WHERE version = @version AND NOT retired
GROUP BY problem
ORDER BY cosine DESC, problem
LIMIT @limit
