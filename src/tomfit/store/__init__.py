"""Fits that outlive their jobs, each under a key of just what it depends on."""
