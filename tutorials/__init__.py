"""Videos, subtitles, speech, the PsTuts format, and adding a video to the graph."""
