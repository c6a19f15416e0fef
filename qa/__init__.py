"""The paper's models, the default ranker, training, evaluation, answering and search."""
