-- Themes are edited through edit_log, and a row of theme_sets is now what those edits add up to.
-- The last row that release 0.1.0 stored stays, and the edits apply to it.
-- grants: ALTER ADD COLUMN

-- cluster: shards theme_sets
ALTER TABLE theme_sets
    ADD COLUMN IF NOT EXISTS edits_revision UInt64 COMMENT 'The last entry of edit_log that this row takes in',
    ADD COLUMN IF NOT EXISTS ids Array(String) COMMENT 'This and the columns after it have an element for each name',
    ADD COLUMN IF NOT EXISTS categories Array(Array(String)),
    ADD COLUMN IF NOT EXISTS problems Array(Array(String)),
    ADD COLUMN IF NOT EXISTS products Array(Array(String)),
    ADD COLUMN IF NOT EXISTS former_names Array(Array(String));

-- Always one row, which is of revision 0 and empty until the user has themes.
-- cluster: main current_themes
CREATE OR REPLACE VIEW current_themes AS
SELECT
    any(revision) AS revision, any(names) AS names, any(hidden) AS hidden,
    any(members.aspect) AS aspects, any(members.theme) AS aspect_themes,
    any(phrases.phrase) AS phrases, any(phrases.words) AS phrase_words, any(phrases.theme) AS phrase_themes,
    arrayResize(any(categories), length(names)) AS categories,
    arrayResize(any(problems), length(names)) AS problems,
    arrayResize(any(products), length(names)) AS products
FROM (SELECT * FROM theme_sets ORDER BY revision DESC, _block_number, at, entry LIMIT 1);

-- cluster: main themes
CREATE OR REPLACE VIEW themes AS
SELECT theme, 'aspect' AS kind, member FROM current_themes ARRAY JOIN aspect_themes AS theme, aspects AS member
UNION ALL
SELECT theme, 'phrase' AS kind, member FROM current_themes ARRAY JOIN phrase_themes AS theme, phrases AS member
UNION ALL
SELECT theme, kind, member
FROM current_themes
ARRAY JOIN names AS theme, arrayMap((a, b, c) -> [a, b, c], categories, problems, products) AS lists
ARRAY JOIN ['category', 'problem', 'product'] AS kind, lists AS members
ARRAY JOIN members AS member;
