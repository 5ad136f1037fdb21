"""The corpus: documents, sentences, tokens, mentions, entities, candidates and trees."""
