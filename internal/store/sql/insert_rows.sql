-- The columns are those of rowColumns in codec.go.
INSERT INTO review_rows (%s)
