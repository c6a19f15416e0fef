"""Read the demo videos' screens with the product's own vision, and bundle the result beside them.

Run it after the demos or the vision weights change: python -m tools.watch_demos
"""

import click

from kg.pack import bundled_packs
from tutorials.ingest.demos import demo_videos, seen_file
from tutorials.ingest.origins import file_sum
from tutorials.sightings import pack_sightings
from vision.video import watch
from vision.weights import vision_stamp

MAX_BYTES = 2_000_000


@click.command(help=__doc__)
@click.argument("ids", nargs=-1)
def main(ids: tuple[str, ...]) -> None:
    videos = [video for folder in bundled_packs() for video in demo_videos(folder)]
    for video in (video for video in videos if video.stem in ids or not ids):
        sightings = watch(video)
        seen_file(video).write_bytes(pack_sightings(sightings, file_sum(video), vision_stamp()))
        print(f"{video.stem}: {len(sightings)} sightings, {seen_file(video).stat().st_size:,} bytes")
    total = sum(seen_file(video).stat().st_size for video in videos if seen_file(video).exists())
    if total > MAX_BYTES:
        raise click.ClickException(f"The sightings take {total:,} bytes, and the limit is {MAX_BYTES:,}.")


if __name__ == "__main__":
    main()
