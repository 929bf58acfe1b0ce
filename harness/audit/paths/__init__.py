"""What a graph says about an effect, and where it falls short of the data."""
