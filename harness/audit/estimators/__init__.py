"""What the data say about an effect, without any graph."""
