INSERT INTO sentence_corrections
(
    topic, id, sentence_hash, sequence, undone,
    `findings.aspect`, `findings.aspect_start`, `findings.aspect_end`,
    `findings.lower_phrase`, `findings.phrase_start`, `findings.phrase_end`,
    `findings.kind`, `findings.sentiment`, `findings.category`, `findings.confidence`
)
