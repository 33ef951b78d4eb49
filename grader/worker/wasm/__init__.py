"""The worker in WebAssembly, and what makes its Python behave like a native one."""

# What an answer may miss there. Each completes "It relies on ...".
INTEGERS = "integers of 64 bits"
THREADS = "threads that run side by side"
FLOATING_POINT_ERRORS = "NumPy's floating-point errors"
SPEED = "native speed"
OLDER_NUMPY = "the behaviour of an older NumPy"
SYSTEM = "a service of the operating system"
SOMETHING = "something"  # where even the name could give away the reference

COMPLEX_EIGENVALUES = "eigenvalues are complex"  # told like an error, though none is raised
