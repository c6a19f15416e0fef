"""Transcription's errors and speed: python -m benchmarks.speech"""

import time

import click
from rapidfuzz.distance import Levenshtein
from tqdm import tqdm

from benchmarks.synthetic import PACK
from kg.concepts import Catalog
from kg.pack import read_pack
from kg.text.terms import words
from tutorials.ingest.demos import demo_videos
from tutorials.transcripts import speech, tracks
from tutorials.transcripts.subtitles import read_subtitles
from vision.frames import probe


@click.command()
@click.option("--model", default=speech.DEFAULT_MODEL, show_default=True)
@click.option("--hints/--no-hints", default=True)
def main(model: str, hints: bool) -> None:
    """Word error rate and speed on the demos' sound, against their subtitles. Case and punctuation don't count."""
    catalog = read_pack(PACK).catalog if hints else Catalog("gimp", [])
    speech.transcribe_pieces(tracks.sound_pieces(demo_videos(PACK)[0], 6), catalog, model)
    errors = total = 0
    heard = spent = 0.0
    for path in tqdm(demo_videos(PACK), disable=None):
        duration, start = probe(path).duration, time.perf_counter()
        captions = speech.transcribe_pieces(tracks.sound_pieces(path, duration), catalog, model)
        heard, spent = heard + duration, spent + time.perf_counter() - start
        truth, got = (
            words(" ".join(c.text for c in each)) for each in (read_subtitles(path.with_suffix(".vtt")), captions)
        )
        errors, total = errors + Levenshtein.distance(truth, got), total + len(truth)
    print(f"{model}: {errors / total:.1%} of {total:,} words wrong; {heard:.0f} s at {heard / spent:.1f}x real time")


if __name__ == "__main__":
    main()
