"""Guard an output folder: its lock, its finished work, and the files that are not ours."""
