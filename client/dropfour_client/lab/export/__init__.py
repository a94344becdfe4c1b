"""`dropfour export`: a Python bot as a submission that needs nothing of ours."""
