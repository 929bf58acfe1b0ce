"""What is sent to a model, and what comes back."""
