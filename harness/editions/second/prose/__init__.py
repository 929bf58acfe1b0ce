"""The grammar behind edition 2's readers. Frozen."""
