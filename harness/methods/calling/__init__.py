"""The one way of calling a method, and the processes that contain it."""
