"""The Graph-of-Thoughts methods, and the operations that they chain."""
