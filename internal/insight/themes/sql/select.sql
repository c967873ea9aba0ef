SELECT revision, names, hidden, aspects, aspect_themes, phrases, phrase_themes FROM current_themes
