-- Corrections belong to no version.
SELECT argMax(sequence, at) FROM follower_places WHERE version = '' AND name = 'corrections'
