"""Builds the bundled files that choose among the kinds of answer: python -m tools.replies"""
