"""Compares the CUDA paths with the CPU's, on tiny models that need no download."""
