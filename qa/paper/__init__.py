"""The network of Zhao et al. (IJCAI 2020) and its experiments."""
