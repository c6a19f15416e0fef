"""Play a script against a real app, and write the video, its subtitles and what was on screen when."""
