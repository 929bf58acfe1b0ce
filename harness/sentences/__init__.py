"""What the harness says in a record: stored as a code and its facts, and worded when loaded."""

from harness.sentences.sentence import Sentence, from_stored, listed, to_stored, why

__all__ = ["Sentence", "from_stored", "listed", "to_stored", "why"]
