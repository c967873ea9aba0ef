INSERT INTO theme_sets
(
    revision, edits_revision, entry, names, ids, hidden,
    `members.aspect`, `members.theme`, `phrases.phrase`, `phrases.theme`, `phrases.words`,
    categories, problems, products, former_names
)
