"""Read and write Python source, without running it. Start reading at outline.py."""
