"""The console's pages for the queue, investigations and candidates."""
