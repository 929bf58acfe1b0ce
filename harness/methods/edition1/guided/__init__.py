"""The guided methods as edition 1 ran them. `got-cd-fair` chose its questions by this weighing."""
