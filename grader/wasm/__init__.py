"""Python in WebAssembly: the runtime, and what a worker needs in order to run in it."""
