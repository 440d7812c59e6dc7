"""What is known of a language: sounds, word frequency, inflection and numbers."""
