"""Each family's requests for kernels: a module for each back end."""
