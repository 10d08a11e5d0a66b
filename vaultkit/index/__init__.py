"""The sidecar: catalogue, Whoosh postings and vectors, refreshed into an immutable Snapshot."""
