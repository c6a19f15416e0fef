"""The same recording in other bytes."""

from uuid import uuid4

import av


def remux(source, target):
    """The source is deleted, as it is when someone converts a recording."""
    scratch = target.with_stem("remuxed")
    with av.open(source) as old, av.open(scratch, "w") as new:
        new.metadata["comment"] = uuid4().hex
        stream = new.add_stream_from_template(old.streams.video[0])
        for packet in (packet for packet in old.demux(video=0) if packet.size):
            packet.stream = stream
            new.mux(packet)
    source.unlink()
    return scratch.rename(target)
