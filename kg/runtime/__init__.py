"""Plumbing that every layer uses: files, downloads, ONNX, progress and the terminal."""
