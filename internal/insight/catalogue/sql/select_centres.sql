SELECT problem, CAST(sumForEach(vector_sum), 'Array(Float32)')
FROM problem_groups FINAL
WHERE version = @version AND NOT retired AND problem IN @problems
GROUP BY problem
