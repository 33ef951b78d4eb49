"""The reference solutions, for instructors only. The stubs are generated from them."""
