SELECT
    revision, edits_revision, names, ids, hidden,
    `members.aspect`, `members.theme`, `phrases.phrase`, `phrases.theme`,
    categories, problems, products, former_names
FROM theme_sets
WHERE revision = (SELECT max(revision) FROM theme_sets WHERE NOT @before_edits OR edits_revision = 0)
    AND (NOT @before_edits OR edits_revision = 0)
ORDER BY _block_number, at, entry
LIMIT 1
