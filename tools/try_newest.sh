#!/usr/bin/env bash
# Installs Cuegraph with no pins on the newest Python that it supports, adds a video and asks about it: make newest
set -euo pipefail
cd "$(dirname "$0")/.."
uv=${UV:-uv}
newest=3.14

scratch=$(mktemp -d)
bin=$scratch/venv/bin
unset "${!NEO4J_@}"
export CUEGRAPH_HOME=$scratch/home
trap '[ ! -d "$CUEGRAPH_HOME" ] || "$bin/cuegraph" db stop; rm -rf "$scratch"' EXIT

works() { "$1" --version >/dev/null 2>&1; }
if works "python$newest"; then
  python=python$newest
elif works micromamba; then
  micromamba create --quiet --yes --prefix "$scratch/python" --override-channels --channel conda-forge "python=$newest"
  python=$scratch/python/bin/python
elif works python3.13; then
  python=python3.13
else
  echo "Skipped the newest dependencies: none of python$newest, python3.13 and micromamba is on the PATH."
  exit
fi

"$uv" venv --quiet --python "$python" "$scratch/venv"
"$uv" pip install --quiet --upgrade --python "$bin/python" .
"$bin/python" --version
echo "Not as pinned:" $("$uv" pip freeze --quiet --python "$bin/python" | grep == | grep -vxFf <(cut -d';' -f1 constraints.txt))

# A few seconds of a demo, around a dialog. They are cut without Cuegraph, which then has to read them itself.
"$bin/python" - packs/gimp/videos/v12.mp4 "$scratch/clip.mp4" <<'PYTHON'
import sys

import av

with av.open(sys.argv[1]) as demo, av.open(sys.argv[2], "w") as clip:
    frames = demo.decode(video=0)
    first = next(frames)
    stream = clip.add_stream("libx264", rate=1, width=first.width, height=first.height, options={"crf": "18"})
    second = 33
    for frame in frames:
        if frame.time >= second:
            clip.mux(stream.encode(av.VideoFrame.from_ndarray(frame.to_ndarray(format="rgb24"), "rgb24")))
            if (second := second + 1) == 36:
                break
    clip.mux(stream.encode())
PYTHON
cd "$scratch"
printf 'WEBVTT\n\n00:00.000 --> 00:03.000\nGive it a name here.\n' >clip.vtt
mkdir paint
printf 'format = 1\napp = "paint"\ntitle = "Paint"\n' >paint/pack.toml
printf 'name,type\nNew Layer Dialog,dialog\nScale Image Dialog,dialog\nCrop Tool,tool\n' >paint/concepts.csv

"$bin/cuegraph" kg load paint
"$bin/cuegraph" video add clip.mp4 --app paint
# The narration does not name the dialog, so the answer must come from the screen.
"$bin/cuegraph" ask --video clip --t 1 --json "What is this dialog?" >answer.json
"$bin/python" -c 'import json; print(json.dumps(json.load(open("answer.json"))["answer"]))' | tee answer
grep -q "New Layer Dialog" answer
