"""Embedding and reranking models: finding, fetching, making and running them."""
