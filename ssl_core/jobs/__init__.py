"""Runs a job in another process. A job is a call of a function, which may `tell` its progress on the way.

No library does this for us. joblib's loky does not start in the folder that needs no Python. multiprocessing's pools
import the user's script again, and pass on no progress. `Process` hides `__main__` from the child and sends jobs with
cloudpickle, so a script needs no guard and a notebook's classes work.
"""
