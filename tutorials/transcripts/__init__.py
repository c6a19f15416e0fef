"""From subtitles or sound to timed sentences."""
