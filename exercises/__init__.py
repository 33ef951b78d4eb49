"""The course: each stub beside its checks, with the lessons and the experiments."""
