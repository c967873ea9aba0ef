SELECT problem, CAST(sumForEach(vector_sum), 'Array(Float64)'), toFloat64(sum(size))
FROM problem_groups FINAL
WHERE version = @version AND NOT retired AND problem IN @problems
GROUP BY problem
