"""Parts of speech, given or induced."""
