"""The engine and the command line. It knows exercises and checks, and nothing about SGD."""
