INSERT INTO theme_sets
(
    revision, entry, names, hidden, any_phrase,
    `members.aspect`, `members.theme`, `phrases.phrase`, `phrases.theme`, `phrases.words`
)
