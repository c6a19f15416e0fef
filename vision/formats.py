"""Which videos and images are read, and the limits on their size."""

VIDEO_SUFFIXES = (".mp4", ".mov", ".mkv", ".webm", ".gif", ".m4v", ".avi")  # looked for in folders
# Containers that hold their own pictures. FFmpeg would also "play" text files, and follow playlists to other hosts.
CONTAINERS = "mov,matroska,avi,gif,apng,flv,mpegts,mpeg,ogg,asf,ivf,nut,mxf,yuv4mpegpipe"
IMAGE_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
MAX_PIXELS = 50_000_000  # of an image or a frame; 8K has 33 million
MAX_HOURS = 12
