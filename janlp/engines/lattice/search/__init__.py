"""The code that Numba compiles. Only a `Kernel` that is not in the cache yet imports it."""
