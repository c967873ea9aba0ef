INSERT INTO theme_sets
(
    revision, entry, names, hidden,
    `members.aspect`, `members.theme`, `phrases.phrase`, `phrases.theme`, `phrases.words`
)
