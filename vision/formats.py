"""Which videos and images are read, and the limits on their size."""

# Looked for in folders: the usual names of each container below.
VIDEO_SUFFIXES = (
    *(".mp4", ".mov", ".mkv", ".webm", ".gif", ".m4v", ".avi", ".qt", ".3gp", ".3g2", ".f4v", ".flv", ".ogv", ".wmv"),
    *(".asf", ".mpg", ".mpeg", ".vob", ".ts", ".mts", ".m2ts", ".mxf", ".apng", ".ivf", ".nut", ".y4m"),
)
# Containers that hold their own pictures. FFmpeg would also "play" text files, and follow playlists to other hosts.
CONTAINERS = "mov,matroska,avi,gif,apng,flv,mpegts,mpeg,ogg,asf,ivf,nut,mxf,yuv4mpegpipe"
IMAGE_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
MAX_PIXELS = 50_000_000  # of an image or a frame; 8K has 33 million
MAX_HOURS = 12
