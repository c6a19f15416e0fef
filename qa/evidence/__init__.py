"""The default ranker: it scores a concept by the evidence for it, so it needs no examples of that concept."""
